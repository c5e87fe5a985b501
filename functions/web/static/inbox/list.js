// Keeps the list up to date without moving rows under the person's pointer or keys.

import { define } from "../lib/actions.js";
import { all, announce, one, when } from "../lib/dom.js";
import { swapLiveParts } from "../lib/in-place.js";
import { watchMore } from "../lib/show-more.js";
import { foldLike, loadList } from "./pages.js";
import { currentRow, focusCurrent, keepOut, markCurrent } from "./rows.js";

const HOLD_AFTER_KEY = 4500;
const OWN_CHANGE_WINDOW = 1500;

const pane = one(".list-pane");
const arrivals = one("#arrivals");
let held;
let pointerInside = false;
let keyedAt = -Infinity;
let actedAt = -Infinity;
let latestLoad = 0;
let filtersChanged = false;

const working = () => pointerInside || pane.matches(".selecting") || performance.now() - keyedAt < HOLD_AFTER_KEY;

export async function refreshList({ anew = false } = {}) {
  const thisLoad = ++latestLoad;
  filtersChanged ||= anew;
  const fresh = await loadList(filtersChanged ? undefined : one("#rows"));
  if (thisLoad !== latestLoad) return;
  swapLiveParts(fresh);
  held = one("#rows", fresh);
  if (filtersChanged || !working() || !one(".row") || performance.now() - actedAt < OWN_CHANGE_WINDOW) releaseRows();
  else offerArrivals();
}

const refresh = () => refreshList().catch(() => announce("refresh-failed"));

// Bold can follow at once, since it moves nothing.
function offerArrivals() {
  const shown = new Map(all("#rows .row").map((row) => [row.dataset.thread, row]));
  let count = 0;
  for (const row of all(".row", held)) {
    const old = shown.get(row.dataset.thread);
    const unread = row.classList.contains("unread");
    if (!old || (unread && old.dataset.latest !== row.dataset.latest)) count++;
    old?.classList.toggle("unread", unread);
  }
  // A row that holds still must not offer to answer what has ended. Its buttons stay, so that nothing moves.
  for (const place of all("#rows [data-post]")) {
    const { post, key } = place.dataset;
    place.toggleAttribute("data-ended", !all("[data-post]", held).some(({ dataset }) => dataset.post === post && dataset.key === key));
  }
  announce("rows-checked");
  arrivals.textContent = `${count} new`;
  arrivals.hidden = !count;
}

export function releaseRows() {
  if (!held) return;
  const old = one("#rows");
  const { scrollTop } = old;
  const [hadFocus, wasFiltered] = [old.contains(document.activeElement), filtersChanged];
  if (!filtersChanged) foldLike(old, held);
  keepOut(held);
  old.replaceWith(held);
  if (!filtersChanged) held.scrollTop = scrollTop;
  watchMore(held);
  held = undefined;
  filtersChanged = false;
  arrivals.hidden = true;
  markCurrent(undefined, { byThemselves: false });
  if (hadFocus) focusCurrent();
  else if (wasFiltered) currentRow()?.scrollIntoView({ block: "nearest" });
  announce("rows-shown");
}

export function holdRows() {
  keyedAt = performance.now();
  setTimeout(() => working() || releaseRows(), HOLD_AFTER_KEY + 50);
}

if (pane) {
  watchMore(pane);
  pane.addEventListener("pointermove", (event) => (pointerInside = event.pointerType === "mouse"));
  pane.addEventListener("pointerleave", () => {
    pointerInside = false;
    if (!working()) releaseRows();
  });
  pane.addEventListener("touchstart", holdRows, { passive: true });
  when("changed", refresh);
  when("acted", ({ movesRows }) => movesRows && (actedAt = performance.now()));
  when("selection-ended", () => working() || releaseRows());
  // What was held lacks the page that has just been added.
  when("rows-shown", () => held && refresh());
}

define({ "show-arrivals": releaseRows });
