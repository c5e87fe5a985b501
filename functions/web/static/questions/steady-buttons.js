// A button that answers at once works only when it has stood still for a moment, so a tap meant for another misses it.

import { all, when } from "../lib/dom.js";

export const STEADY_AFTER = 600;
let places;

const scrollerAround = (button) => button.closest("#rows, .scroller, dialog");

function nameOf(button) {
  const { post, key } = button.closest("[data-post]")?.dataset ?? {};
  return [scrollerAround(button).id, post, key, button.value].join();
}

// Scrolling is the person's own doing, so it does not count as moving.
const placeOf = (button) => Math.round(button.getBoundingClientRect().top + scrollerAround(button).scrollTop);

function measure() {
  const [before, now] = [places, performance.now()];
  places = new Map();
  for (const button of all("[data-one-tap]").filter((each) => each.offsetParent && !document.hidden)) {
    const [known, top] = [before?.get(nameOf(button)), placeOf(button)];
    const cameWithThePage = !before && !button.matches("[data-allows]");
    const since = known && Math.abs(known.top - top) <= 1 ? known.since : cameWithThePage ? -Infinity : now;
    places.set(nameOf(button), { top, since });
    button.ariaDisabled = now - since < STEADY_AFTER ? "true" : null;
  }
}

export function isSteady(button) {
  measure();
  return !button.ariaDisabled;
}

measure();
setInterval(measure, 100);
for (const change of ["rows-shown", "posts-shown", "opened"]) when(change, measure);
when("scrolled", () => {
  places.clear();
  measure();
});
