// Words in a form's text area stay in this browser until the form has been sent.

import { all, when } from "../lib/dom.js";
import { forget, keep, kept } from "../lib/storage.js";

const FIELDS = "[data-path] textarea";
const nameOf = (form) => `words/${form.dataset.path}`;

document.addEventListener("input", ({ target }) => target.matches(FIELDS) && keep(nameOf(target.form), target.value === target.defaultValue ? null : target.value));
when("submitted", (form) => forget(nameOf(form)));
when("redrawn", (region) => {
  for (const field of all(FIELDS, region)) field.value = kept(nameOf(field.form)) ?? field.value;
});
