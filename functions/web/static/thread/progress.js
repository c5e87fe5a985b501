// Keeping a running round's progress current. No feed reports it, so it is fetched whenever the page looks for news.

import { fragment } from "../lib/api.js";
import { announce, one, when } from "../lib/dom.js";
import { inTurn, showing } from "./posts.js";
import { openThread } from "./thread.js";

let waiting;
const shownSteps = new WeakMap();

// The list scrolls only when another step is current, so the person can look through it meanwhile.
function showCurrentStep() {
  const list = one(".checklist");
  const step = list && (one(".in_progress", list) ?? one("li:not(.completed)", list) ?? list.lastElementChild);
  if (!step) return;
  const place = `${step.offsetTop} ${step.textContent}`;
  if (shownSteps.get(list) === place) return;
  shownSteps.set(list, place);
  list.scrollTop = step.offsetTop - Math.max(0, list.clientHeight - step.offsetHeight) / 2;
}

for (const change of ["opened", "posts-shown"]) when(change, showCurrentStep);

when("looked", () => {
  const thread = openThread();
  if (!thread || waiting === thread || !one("#thread-work[data-follows]")) return;
  waiting = thread;
  inTurn(thread, async () => {
    waiting = undefined;
    const fresh = await fragment(`/app/fragments/threads/${thread.dataset.thread}/work`);
    if (thread.isConnected) showing(thread, fresh);
    showCurrentStep();
    if (thread.isConnected) announce("work-shown", thread);
  }).catch(() => {});
});
