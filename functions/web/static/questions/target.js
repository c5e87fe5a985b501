// The one question that the number keys reach, and the one row that other keys do. A key reaches nothing unmarked.

import { all, mostlyShown, one, shownOf, when } from "../lib/dom.js";
import { releaseRows } from "../inbox/list.js";
import { currentRow, focusCurrent, isWhollyShown, markCurrent, shownRows } from "../inbox/rows.js";
import { selecting } from "../inbox/selection.js";
import { scrollerOf } from "../thread/position.js";
import { isOpening, openThread } from "../thread/thread.js";
import { isDecided } from "./decisions.js";
import { STEADY_AFTER } from "./steady-buttons.js";

// `since` is when the mark last moved without the person moving it. A key that was already on its way must miss.
let marked = {};
let advancedAt = -Infinity;
let awaitsAQuestion = false;

const nameOf = (place) => place && `${place.dataset.post}/${place.dataset.key}`;
const questionIn = (row) => [row && one("[data-post]:not([data-ended])", row)].find((place) => place && !isDecided(place.dataset));

function cardInView(thread) {
  const scroller = scrollerOf(thread);
  const cards = all(".posts .question:enabled", thread).filter((card) => !isDecided(card.dataset) && mostlyShown(card, scroller));
  const part = (card) => Math.round((10 * shownOf(card, scroller)) / Math.min(card.offsetHeight, scroller.clientHeight));
  const best = cards.filter((card) => part(card) === Math.max(...cards.map(part)));
  return cards.find((card) => card.contains(document.activeElement)) ?? best.find((card) => nameOf(card) === marked.name) ?? best[0];
}

function mark(byThemselves) {
  const place = isOpening() || selecting() ? undefined : openThread() ? cardInView(openThread()) : questionIn(shownRows().find((row) => row === currentRow()));
  if (nameOf(place) !== marked.name) marked = { name: nameOf(place), since: byThemselves ? -Infinity : performance.now() };
  for (const other of all(".target")) if (other !== place) other.classList.remove("target");
  place?.classList.add("target");
  return place;
}

// Nothing if the person cannot have seen it yet. Allowing takes a moment's look even after their own move.
export function target() {
  const before = marked.name;
  const place = mark(false);
  if (!place || before !== marked.name || performance.now() - marked.since < STEADY_AFTER) return undefined;
  const row = place.closest(".row");
  if (row && !isWhollyShown(row)) return void focusCurrent();
  return place;
}

// The app moved the cursor on, after an answer or a close.
export const hasJustAdvanced = () => performance.now() - advancedAt < STEADY_AFTER;

// One out of sight is brought into view instead. One that asks something takes a moment's look, as Allow does.
export function rowIsMeant() {
  const row = shownRows().find((each) => each === currentRow());
  if (!row || !isWhollyShown(row, { orFillsThePane: true })) return void focusCurrent();
  return !(row.matches("[data-asks]") && (hasJustAdvanced() || performance.now() - marked.since < STEADY_AFTER));
}

export function goToNextQuestion(answered, byKey) {
  const rows = shownRows();
  const next = [...rows.slice(rows.indexOf(answered)), ...rows].find(questionIn);
  const wasInView = next && isWhollyShown(next);
  markCurrent(next?.dataset ?? {}, { byThemselves: Boolean(wasInView) });
  advancedAt = performance.now();
  if (byKey || wasInView) focusCurrent();
  awaitsAQuestion = !next && byKey;
  if (awaitsAQuestion && !one("#arrivals").hidden && !one(".list-pane").matches(":hover")) releaseRows();
}

when("cursor-moved", ({ byThemselves }) => {
  if (byThemselves) [awaitsAQuestion, advancedAt] = [false, -Infinity];
  mark(byThemselves);
});
when("cursor-advanced", () => (advancedAt = performance.now()));
document.addEventListener("focusin", ({ target }) => target.closest("#rows") || (awaitsAQuestion = false));
document.addEventListener("toggle", () => mark(false), { capture: true });
when("rows-shown", () => {
  const first = awaitsAQuestion && !openThread() && !currentRow() && shownRows().find(questionIn);
  if (first) markCurrent(first.dataset, { byThemselves: false });
  if (first) focusCurrent();
  mark(false);
});
for (const change of ["posts-shown", "rows-checked"]) when(change, () => mark(false));
for (const move of ["opened", "opening", "selection-changed"]) when(move, () => mark(true));
when("left", () => mark(false));
for (const move of ["focusin", "scroll"]) document.addEventListener(move, () => mark(true), { capture: true, passive: true });
