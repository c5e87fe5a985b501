// A button that answers at once works only when it has stood still for a moment, so a tap meant for another misses it.

import { all, when } from "../lib/dom.js";

// Tests choose their own.
export const STEADY_AFTER = globalThis.steadyMilliseconds ?? 600;
// Where another question's button has just been, the finger may be on its way for longer.
const STEADY_IN_ANOTHERS_PLACE = 3.5 * STEADY_AFTER;
let places;

const scrollerAround = (button) => button.closest("#rows, .scroller, dialog");

function nameOf(button) {
  const { post, key } = button.closest("[data-post]")?.dataset ?? {};
  return [scrollerAround(button).id, post, key, button.value].join();
}

const postOf = (button) => button.closest("[data-post]")?.dataset.post;

// Scrolling is the person's own doing, so it does not count as moving.
const placeOf = (button) => Math.round(button.getBoundingClientRect().top + scrollerAround(button).scrollTop);

function measure() {
  const [before, now] = [places, performance.now()];
  places = new Map();
  for (const button of all("[data-one-tap]").filter((each) => each.offsetParent && !each.closest("details:not([open])") && !document.hidden)) {
    const [known, top] = [before?.get(nameOf(button)), placeOf(button)];
    const cameWithThePage = !before && !button.matches("[data-allows]");
    const displaces = () => button.matches("#rows [data-allows]") && [...(before ?? [])].some(([, other]) => other.waits && Math.abs(other.top - top) < button.offsetHeight && other.post !== postOf(button));
    const hasStayed = known && Math.abs(known.top - top) <= 1;
    const steadyAt = hasStayed ? known.steadyAt : cameWithThePage ? 0 : now + (displaces() ? STEADY_IN_ANOTHERS_PLACE : STEADY_AFTER);
    places.set(nameOf(button), { top, steadyAt, post: postOf(button), waits: button.matches("#rows :enabled") });
    button.ariaDisabled = now < steadyAt ? "true" : null;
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
