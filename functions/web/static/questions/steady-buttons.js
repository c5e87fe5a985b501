// A button that allows works only once it has stood still for a moment, so a tap meant for its forerunner misses it.

import { all, when } from "../lib/dom.js";

const ARMED_AFTER = 600;
let places = new Map();

const scrollerAround = (button) => button.closest("#rows, .scroller, dialog");
const nameOf = (button) => [scrollerAround(button).id, ...Object.values(button.closest(".approval")?.dataset ?? {}), button.value].join();

// Scrolling is the person's own doing, so the place is measured within whatever scrolls.
function placeOf(button) {
  const scroller = scrollerAround(button);
  return Math.round(button.getBoundingClientRect().top - scroller.getBoundingClientRect().top + scroller.scrollTop);
}

function arm() {
  const [before, now] = [places, performance.now()];
  places = new Map();
  for (const button of all("[data-allows]").filter((each) => each.offsetParent && !document.hidden)) {
    const [known, top] = [before.get(nameOf(button)), placeOf(button)];
    const since = known?.top === top ? known.since : now;
    places.set(nameOf(button), { top, since });
    button.ariaDisabled = now - since < ARMED_AFTER ? "true" : null;
  }
}

export function isArmed(button) {
  arm();
  return !button.ariaDisabled;
}

setInterval(arm, 100);
for (const change of ["rows-shown", "posts-shown"]) when(change, arm);
