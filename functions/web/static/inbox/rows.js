// Which row is current, moving between rows, and taking rows out ahead of the server.

import { all, announce, one, scrolling } from "../lib/dom.js";

// The list is projected a moment after a command. Until then a refresh would bring the row back.
const PROJECTED_WITHIN = 4000;

const leaving = new Map();
let current = { thread: one(".thread")?.dataset.thread };
let lastIndex = -1;

export const rowOf = (threadId, root) => one(`.row[data-thread="${CSS.escape(threadId)}"]`, root);
export const currentRow = () => one(".row.current:not([hidden])");
export const shownRows = () => all(".row:not([hidden])").filter((row) => !row.closest("details:not([open])"));
export const titleOf = (threadId) => rowOf(threadId)?.querySelector(".title").textContent;

// Search results have a row for each post, so a thread's id alone does not name one.
export function markCurrent({ thread, id } = current, { byThemselves = true } = {}) {
  current = { thread, id };
  one(".row.current")?.classList.remove("current");
  const rows = all(".row").filter((row) => row.dataset.thread === thread);
  (rows.find((row) => row.dataset.id === id) ?? rows[0])?.classList.add("current");
  const index = shownRows().indexOf(currentRow());
  if (index >= 0) lastIndex = index;
  announce("cursor-moved", { byThemselves });
}

export function focusCurrent() {
  currentRow()?.querySelector(".title").focus({ preventScroll: true });
  if (currentRow()) scrolling(one("#rows"), () => currentRow().scrollIntoView({ block: "nearest" }));
}

// If the current row has left the list, the next one is whichever took its place.
export function move(step) {
  const rows = shownRows();
  const index = rows.indexOf(currentRow());
  const wanted = index >= 0 ? index + step : lastIndex + Math.min(step, 0);
  const row = rows[Math.max(0, Math.min(rows.length - 1, wanted))];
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
