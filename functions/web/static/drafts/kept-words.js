// A form's text area is a draft too.

import { all, when } from "../lib/dom.js";
import { Draft } from "./draft.js";

const drafts = new WeakMap();

export function keepIn(draft, field) {
  const isShown = () => drafts.get(field) === draft;
  drafts.set(field, draft);
  draft.watch(field, () => isShown() && field.value !== draft.content.body && (field.value = draft.content.body));
}

document.addEventListener("input", ({ target }) => drafts.get(target)?.write({ body: target.value }));
when("submitted", (form) => {
  for (const field of all("textarea", form)) drafts.get(field)?.finish();
});
when("redrawn", (region) => {
  for (const field of all("[data-path] textarea", region)) keepIn(new Draft(`words/${field.form.dataset.path}`, { body: field.defaultValue }), field);
});
