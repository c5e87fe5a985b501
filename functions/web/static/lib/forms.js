// Forms that are one command each. Their fields say, in data attributes, how they become arguments.

import { define } from "./actions.js";
import { command, fragment, Refusal } from "./api.js";
import { all, announce, one } from "./dom.js";
import { report } from "./outcome.js";
import { asDrawn, carryEdits, commaList, difference } from "../settings/edits.js";

const TRIES = 3;

function valueOf({ type, checked, value, dataset }) {
  if (type === "checkbox") return checked;
  if ("commas" in dataset) return commaList(value);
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

// When what had the focus is deleted, the button that has taken its place gets it.
const placeAmongButtons = (element) => all("button", element.closest("section") ?? element).indexOf(element);
function neighbour(section, place) {
  const buttons = all(`section[aria-labelledby="${section?.getAttribute("aria-labelledby")}"] button`);
  return buttons[place] ?? buttons.at(-1);
}

// Draws a part of the page again, with the same things unfolded, other forms' unsaved edits, and the focus where it was.
export async function redraw(region = one("[data-refresh]")) {
  if (!region) return announce("changed", { includes: () => false });
  const fresh = one("[data-refresh]", await fragment(region.dataset.refresh));
  for (const details of all("details[open][id]", region)) one(`#${CSS.escape(details.id)}`, fresh)?.setAttribute("open", "");
  const focused = region.contains(document.activeElement) && document.activeElement.closest("[data-path]")?.dataset.path;
  const active = document.activeElement;
  const [section, place] = [active.closest("section[aria-labelledby]"), placeAmongButtons(active)];
  for (const form of all("form[data-path]", region).filter((each) => unsaved.has(each))) {
    all("form[data-path]", fresh).find((each) => signature(each) === signature(form))?.replaceWith(form);
  }
  region.replaceChildren(...fresh.children);
  if (region.contains(active)) active.focus({ preventScroll: true });
  else if (focused) (one(`[data-path="${CSS.escape(focused)}"] button`, region) ?? neighbour(section, place))?.focus({ preventScroll: true });
  announce("redrawn", region);
}

// A form with data-edits shows something stored, which may have changed since it was drawn.
async function saveEdits(form, triesLeft = TRIES) {
  const { path, edits } = form.dataset;
  const drawnNow = await fragment(form.closest("[data-refresh]").dataset.refresh);
  const fresh = one(`form[data-path="${CSS.escape(path)}"][data-edits="${edits}"]`, drawnNow);
  if (!fresh) throw new Refusal({ code: "not_found", message: "This can no longer be changed." });
  carryEdits(form, fresh);
  const changes = difference(argumentsOf(asDrawn(fresh)), argumentsOf(fresh));
  if (!Object.keys(changes).length) return;
  try {
    return await command(path, { ...changes, ...(fresh.dataset.version && { expected_version: Number(fresh.dataset.version) }) });
  } catch (error) {
    if (error.code !== "version_conflict" || triesLeft === 1) throw error;
    return saveEdits(form, triesLeft - 1);
  }
}

export async function submit(form) {
  form.ariaBusy = "true";
  const result = await (form.dataset.edits ? saveEdits(form) : command(form.dataset.path, argumentsOf(form))).finally(() => (form.ariaBusy = null));
  unsaved.delete(form);
  announce("submitted", form);
  return result;
}

define({
  async command(form) {
    const { confirm: question, done, dismiss, reload } = form.dataset;
    if (question && !confirm(question)) return;
    try {
      await submit(form);
    } catch (error) {
      if (error.code !== "not_found" || !form.closest("#settings")) throw error;
      // The list was out of date. If it no longer has the thing, that is all there is to say.
      await redraw();
      if (one(`[data-path="${CSS.escape(form.dataset.path)}"]`)) throw error;
      return report("That was already gone. The list is now up to date.");
    }
    if (reload !== undefined) return location.reload();
    announce("acted", { movesRows: true });
    form.closest("dialog")?.querySelector(".problem").replaceChildren();
    if (done) report(done);
    if (dismiss !== undefined) form.closest("dialog").close();
    else await redraw(form.closest("[data-refresh]"));
  },
});
