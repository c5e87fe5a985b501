// Selecting rows, and which threads an action is meant for.

import { define } from "../lib/actions.js";
import { all, announce, one, when } from "../lib/dom.js";
import { currentRow, shownRows } from "./rows.js";

const pane = one(".list-pane");
const selected = new Set();
const selectable = () => shownRows().filter((row) => one(".selector", row)).map((row) => row.dataset.thread);

export const selecting = () => Boolean(pane?.matches(".selecting"));

// Only what can be seen stays selected, so an action never reaches a folded or filtered row.
function show(active = selecting()) {
  const visible = new Set(active ? selectable() : []);
  for (const id of selected) if (!visible.has(id)) selected.delete(id);
  for (const box of all(".selector input")) box.checked = selected.has(box.closest(".row").dataset.thread);
  pane.classList.toggle("selecting", active);
  one("#selection").hidden = !active;
  one('#selection [role="status"]').textContent = `${selected.size} selected`;
  announce("selection-changed");
}

export function toggle(row) {
  if (!row || !one(".selector", row)) return;
  if (!selected.delete(row.dataset.thread)) selected.add(row.dataset.thread);
  show(true);
}

export function stopSelecting() {
  if (!selecting()) return;
  show(false);
  announce("selection-ended");
}

// The row or thread that a button is in; for a key, the selection, else the open thread, else the current row.
export function targets(element) {
  const own = element?.closest("[data-thread]");
  if (!own && selecting()) return [...selected];
  return [own ?? one(":not([aria-busy]) > .thread") ?? currentRow()].filter(Boolean).map((each) => each.dataset.thread);
}

define({
  "start-selecting": () => (selecting() ? stopSelecting() : show(true)),
  "stop-selecting": stopSelecting,
  "select-visible"() {
    for (const id of selectable()) selected.add(id);
    show(true);
  },
});

pane?.addEventListener("change", ({ target }) => target.matches(".selector input") && toggle(target.closest(".row")));
pane?.addEventListener("toggle", ({ target }) => selecting() && !target.open && show(), { capture: true });
when("rows-shown", () => selecting() && show());
