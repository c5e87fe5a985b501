// Each round's line among the posts, and the steps that it unfolds to.

import { define, run } from "../lib/actions.js";
import { fragment } from "../lib/api.js";
import { all, one } from "../lib/dom.js";
import { updateInPlace } from "../lib/in-place.js";
import { newestFirst } from "./position.js";

const numberOf = (element) => Number(element.dataset.key ?? element.id.split("-")[1]);
const loadedAt = new WeakMap();

// A round stands after the post that it began from. Styles move a running one to the latest end.
export function placeRounds(thread, fresh = thread) {
  const list = one(".posts", thread);
  for (const round of all(".round", fresh)) if (!one(`#${round.id}`, list)) list.append(round);
  const placeOf = (item) => (item.matches(".round") ? Number(item.dataset.after) + 1 - 1 / (1 + numberOf(item)) : Number(item.dataset.seq ?? Number.MAX_SAFE_INTEGER));
  const ordered = [...list.children].sort((first, second) => (placeOf(first) - placeOf(second)) * (newestFirst(thread) ? -1 : 1));
  for (const [index, item] of [...ordered.entries()].reverse()) {
    const next = ordered[index + 1] ?? null;
    if (item.matches(".round") && item.nextElementSibling !== next) list.insertBefore(item, next);
  }
  for (const details of all(".round > [open]", list)) loadSteps(details).catch(() => {});
}

async function loadSteps(details, cursor) {
  const state = details.parentElement.dataset.live;
  if (!cursor && loadedAt.get(details) === state) return;
  const fresh = one("ol", await fragment(details.dataset.stepsAt, { cursor }));
  // A later answer is on its way.
  if (!cursor && details.parentElement.dataset.live !== state) return;
  const [list, earlier] = [one("ol", details), one(".more", details)];
  if (cursor || !loadedAt.has(details)) Object.assign(earlier, { value: fresh.dataset.earlier, hidden: !fresh.dataset.earlier });
  if (!cursor) loadedAt.set(details, state);
  for (const step of [...fresh.children]) {
    const next = [...list.children].find((each) => numberOf(each) >= numberOf(step));
    if (next && numberOf(next) === numberOf(step)) updateInPlace(next, step);
    else list.insertBefore(step, next ?? null);
  }
}

define({
  "show-steps": loadSteps,
  "earlier-steps": (button) => loadSteps(button.closest("details"), button.value),
});

document.addEventListener("toggle", ({ target }) => target.matches("[data-steps-at][open]") && run("show-steps", target), { capture: true });
