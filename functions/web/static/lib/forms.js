// Forms that are one command each. Their fields say, in data attributes, how they become arguments.

import { define } from "./actions.js";
import { command, fragment } from "./api.js";
import { all, announce, one } from "./dom.js";
import { report } from "./outcome.js";

function valueOf({ type, checked, value, dataset }) {
  if (type === "checkbox") return checked;
  if ("commas" in dataset) return value.split(",").map((each) => each.trim()).filter(Boolean);
  return dataset.times ? Math.round(value * dataset.times) : value;
}

function argumentsOf(form) {
  const entries = (fields) => fields.map((field) => [field.name, valueOf(field)]);
  const values = new Map(entries(all("[name]:not([data-object] *)", form)));
  for (const group of all("[data-object]", form)) values.set(group.dataset.object, Object.fromEntries(entries(all("[name]", group))));
  for (const list of all("[data-list]", form)) values.set(list.dataset.list, all(":checked", list).map((box) => box.value));
  const clear = [
    ...all("[data-clears]", form).filter((field) => !field.value.trim()).map((field) => field.name),
    ...all("[data-unless-clears]:not(:checked)", form).map((box) => box.dataset.unlessClears),
  ];
  for (const name of clear) values.delete(name);
  return { ...Object.fromEntries(values), ...(clear.length && { clear }) };
}

const unsaved = new WeakSet();
document.addEventListener("input", ({ target }) => target.form && unsaved.add(target.form));
const signature = (form) => [form.dataset.path, ...all("input, select, textarea", form).map(({ type, name, value }) => (["hidden", "checkbox"].includes(type) ? value : name))].join();

// Draws a part of the page again, with the same things unfolded, other forms' unsaved edits, and the focus where it was.
export async function redraw(region = one("[data-refresh]")) {
  if (!region) return announce("changed", { includes: () => false });
  const fresh = one("[data-refresh]", await fragment(region.dataset.refresh));
  for (const details of all("details[open][id]", region)) one(`#${CSS.escape(details.id)}`, fresh)?.setAttribute("open", "");
  const focused = region.contains(document.activeElement) && document.activeElement.closest("[data-path]")?.dataset.path;
  const active = document.activeElement;
  for (const form of all("form[data-path]", region).filter((each) => unsaved.has(each))) {
    all("form[data-path]", fresh).find((each) => signature(each) === signature(form))?.replaceWith(form);
  }
  region.replaceChildren(...fresh.children);
  if (region.contains(active)) active.focus({ preventScroll: true });
  else if (focused) one(`[data-path="${CSS.escape(focused)}"] button`, region)?.focus({ preventScroll: true });
  announce("redrawn", region);
}

export async function submit(form) {
  form.ariaBusy = "true";
  const result = await command(form.dataset.path, argumentsOf(form)).finally(() => (form.ariaBusy = null));
  unsaved.delete(form);
  announce("submitted", form);
  return result;
}

define({
  async command(form) {
    const { confirm: question, done, dismiss, reload } = form.dataset;
    if (question && !confirm(question)) return;
    await submit(form);
    if (reload !== undefined) return location.reload();
    announce("acted", { movesRows: true });
    if (done) report(done);
    if (dismiss !== undefined) form.closest("dialog").close();
    else await redraw(form.closest("[data-refresh]"));
  },
});
