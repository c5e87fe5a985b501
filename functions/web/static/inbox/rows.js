// Which row is current, moving between rows, and taking rows out ahead of the server.

import { all, announce, one, scrolling, shownOf } from "../lib/dom.js";

// The list is projected a moment after a command. Until then a refresh would bring the row back.
const PROJECTED_WITHIN = 4000;

const leaving = new Map();
let current = { thread: one(".thread")?.dataset.thread };
// Where the current row stood when the cursor came to it, or last in that section: the rows before it and after it.
let around = { before: [], after: [] };

export const rowOf = (threadId, root) => one(`.row[data-thread="${CSS.escape(threadId)}"]`, root);
export const currentRow = () => one(".row.current:not([hidden])");
export const shownRows = () => all(".row:not([hidden])").filter((row) => !row.closest("details:not([open])"));
export const titleOf = (threadId) => (rowOf(threadId)?.querySelector(".title") ?? one(`.thread[data-thread="${CSS.escape(threadId)}"] #thread-title`))?.textContent;

const nameOf = ({ dataset }) => dataset.id ?? dataset.thread;
const sectionOf = (row) => row.closest("[data-section]")?.dataset.section;

export function isWhollyShown(row, { orFillsThePane = false } = {}) {
  const pane = one("#rows");
  return shownOf(row, pane) >= Math.min(row.offsetHeight, orFillsThePane ? pane.clientHeight / 2 : Infinity) - 2;
}

// It has been closed, or has gone to another section, since the cursor came to it.
export const hasCurrentLeft = () => !shownRows().includes(currentRow()) || sectionOf(currentRow()) !== around.section;

// Search results have a row for each post, so a thread's id alone does not name one.
export function markCurrent({ thread, id } = current, { byThemselves = true } = {}) {
  current = { thread, id };
  one(".row.current")?.classList.remove("current");
  const rows = all(".row").filter((row) => row.dataset.thread === thread);
  (rows.find((row) => row.dataset.id === id) ?? rows[0])?.classList.add("current");
  const [names, index] = [shownRows().map(nameOf), shownRows().indexOf(currentRow())];
  if (index >= 0 && (around.name !== names[index] || !hasCurrentLeft())) {
    around = { name: names[index], section: sectionOf(currentRow()), before: names.slice(0, index).reverse(), after: names.slice(index + 1) };
  }
  announce("cursor-moved", { byThemselves });
}

export function focusCurrent() {
  currentRow()?.querySelector(".title").focus({ preventScroll: true });
  if (currentRow()) scrolling(one("#rows"), () => currentRow().scrollIntoView({ block: "nearest" }));
}

// If the current row has left, the cursor goes on from where it was, and does not follow it.
export function move(step) {
  const rows = shownRows();
  const neighbours = step > 0 ? [...around.after, ...around.before] : [...around.before, ...around.after];
  const byName = new Map(rows.map((each) => [nameOf(each), each]));
  const row = hasCurrentLeft() ? byName.get(neighbours.find((name) => byName.has(name))) ?? rows[0] : rows[rows.indexOf(currentRow()) + step] ?? currentRow();
  if (row) markCurrent(row.dataset);
  focusCurrent();
  return row;
}

export function takeOut(threadIds) {
  const before = currentRow();
  for (const row of threadIds.map((id) => rowOf(id)).filter(Boolean)) {
    leaving.set(row.dataset.thread, { latest: row.dataset.latest, until: performance.now() + PROJECTED_WITHIN });
    row.hidden = true;
  }
  if (!before?.hidden) return;
  move(1);
  announce("cursor-advanced");
}

export function putBack(threadIds) {
  for (const id of threadIds) {
    leaving.delete(id);
    rowOf(id)?.removeAttribute("hidden");
  }
}

export function keepOut(fresh) {
  for (const [id, { latest, until }] of leaving) {
    const row = rowOf(id, fresh);
    if (row?.dataset.latest === latest && performance.now() < until) row.hidden = true;
    else leaving.delete(id);
  }
}

markCurrent();
