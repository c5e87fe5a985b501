// Keeps the list up to date without moving rows under the person's pointer or keys.

import { define } from "../lib/actions.js";
import { all, announce, make, one, shownOf, when } from "../lib/dom.js";
import { swapLiveParts } from "../lib/in-place.js";
import { watchMore } from "../lib/show-more.js";
import { foldLike, loadList } from "./pages.js";
import { currentRow, focusCurrent, hasCurrentLeft, isWhollyShown, keepOut, markCurrent, rowOf } from "./rows.js";

const HOLD_AFTER_KEY = 4500;
const HOLD_AFTER_ENDING = 3000;
const OWN_CHANGE_WINDOW = 1500;

const pane = one(".list-pane");
const arrivals = one("#arrivals");
let held;
let pointerInside = false;
let heldUntil = 0;
let endedUntil = 0;
let actedAt = -Infinity;
let latestLoad = 0;
let filtersChanged = false;

const working = () => pointerInside || pane.matches(".selecting") || performance.now() < Math.max(heldUntil, endedUntil);

export async function refreshList({ anew = false } = {}) {
  const thisLoad = ++latestLoad;
  filtersChanged ||= anew;
  const fresh = await loadList(filtersChanged ? undefined : one("#rows"));
  if (thisLoad !== latestLoad) return;
  swapLiveParts(fresh);
  held = one("#rows", fresh);
  if (!filtersChanged) markEnded();
  const isOwnChange = performance.now() - actedAt < OWN_CHANGE_WINDOW && performance.now() > endedUntil;
  if (filtersChanged || !working() || !one(".row") || isOwnChange) releaseRows();
  else offerArrivals();
}

const refresh = () => refreshList().catch(() => announce("refresh-failed"));

// A finger may be on its way to a question that has just ended, so its row keeps its place, with its buttons off.
function markEnded() {
  const nameOf = ({ dataset }) => `${dataset.post} ${dataset.key}`;
  const stillOpen = new Map(all("[data-post]", held).reverse().map((place) => [nameOf(place), place]));
  for (const place of all("#rows [data-post]")) {
    const [fresh, row] = [stillOpen.get(nameOf(place)), place.closest(".row")];
    const isNews = !fresh && !place.matches("[data-ended], [data-answered]");
    place.toggleAttribute("data-ended", !fresh);
    place.toggleAttribute("data-has-draft", Boolean(fresh?.matches("[data-has-draft]")));
    if (fresh) one(".ended", place)?.remove();
    if (!isNews) continue;
    (one(".quick", place) ?? place).append(make("small", { className: "ended" }, rowOf(row.dataset.thread, held)?.matches("[data-asks]") ? "This has changed" : "No longer waiting"));
    if (!shownOf(row, one("#rows"))) continue;
    endedUntil = performance.now() + HOLD_AFTER_ENDING;
    releaseAfter(HOLD_AFTER_ENDING);
  }
  announce("rows-checked");
}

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
  arrivals.textContent = `${count} new`;
  arrivals.hidden = !count;
}

export function releaseRows() {
  if (!held) return;
  const old = one("#rows");
  const { scrollTop } = old;
  const [hadFocus, wasFiltered] = [old.contains(document.activeElement), filtersChanged];
  const wasInView = currentRow() && isWhollyShown(currentRow());
  if (!filtersChanged) foldLike(old, held);
  keepOut(held);
  old.replaceWith(held);
  if (!filtersChanged) held.scrollTop = scrollTop;
  watchMore(held);
  held = undefined;
  filtersChanged = false;
  arrivals.hidden = true;
  markCurrent(undefined, { byThemselves: false });
  // The person may have scrolled away from the cursor, and the list must not jump back to it.
  if (hadFocus && wasInView && !hasCurrentLeft()) focusCurrent();
  else if (hadFocus) currentRow()?.querySelector(".title").focus({ preventScroll: true });
  else if (wasFiltered) currentRow()?.scrollIntoView({ block: "nearest" });
  announce("rows-shown");
}

const releaseAfter = (milliseconds) => setTimeout(() => working() || releaseRows(), milliseconds + 50);

export function holdRows() {
  heldUntil = performance.now() + HOLD_AFTER_KEY;
  releaseAfter(HOLD_AFTER_KEY);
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
