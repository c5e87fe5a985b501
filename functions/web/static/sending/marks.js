// Saying what has not arrived: in a bar on every page, and on its row and its card.

import { define } from "../lib/actions.js";
import { all, make, one, when } from "../lib/dom.js";
import { report } from "../lib/outcome.js";
import { drop, entries, isLate, isSameQuestion, needsThisPage, takeBack } from "./outbox.js";

const bar = one("#unsent");
const stateOf = (entry) => (entry.refusal ? "Not sent" : "Not sent yet");

function control(tag, label, action, properties) {
  const element = make(tag, { className: "button small", ...properties }, label);
  if (action) element.dataset.action = action;
  return element;
}

function line(entry) {
  const { id, thread, questions, named, refusal } = entry;
  const href = questions.length ? `/app/post/${questions[0].post}` : thread && `/app/threads/${thread}`;
  const trying = needsThisPage(entry) ? "Keep this page open: the browser has no room to store it." : "This browser keeps trying until Threadbox confirms it.";
  const words = make("p", {}, make("strong", {}, `${stateOf(entry)}: `), make("bdi", {}, named), `. ${refusal ?? trying}`);
  const controls = refusal
    ? [href ? control("a", "Open", "open", { href }) : "", control("button", "OK", "forget-unsent", { value: id })]
    : [control("button", "Take back", "take-back", { value: id })];
  return make("li", { className: refusal ? "refused" : "" }, words, ...controls);
}

function mark(element, entry) {
  const [facts, shown] = [one(".facts", element), one(".unsent", element)];
  if (!entry) shown?.remove();
  else if (!shown) facts?.prepend(make("strong", { className: "unsent danger" }, stateOf(entry)));
  else if (shown.textContent !== stateOf(entry)) shown.textContent = stateOf(entry);
}

function show() {
  const unsent = entries().filter((entry) => entry.refusal || isLate(entry));
  const gist = unsent.map(({ id, refusal }) => [id, refusal]).join();
  if (bar.dataset.shown !== gist) bar.replaceChildren(...unsent.map(line));
  bar.dataset.shown = gist;
  bar.hidden = !unsent.length;
  for (const row of all(".row")) mark(row, unsent.findLast(({ thread }) => thread === row.dataset.thread));
  for (const card of all(".posts .question")) mark(card, unsent.findLast(({ questions }) => questions.some((each) => isSameQuestion(each, card.dataset))));
}

// Says what came of taking an entry back.
export const doubtAbout = (...taken) => (taken.some(({ tried, refusal }) => tried && !refusal) ? " If an earlier try did get through, the thread will show it." : "");
export const reportTakenBack = (entry, verb) => report(`${verb}: ${entry.named}.${doubtAbout(entry)}`);

define({
  "forget-unsent": (button) => drop(button.value),
  "take-back"(button) {
    const entry = takeBack(button.value);
    if (entry) reportTakenBack(entry, "Taken back");
    else report("Too late: it has just been sent.");
  },
});

for (const change of ["outbox-changed", "rows-shown", "posts-shown", "opened"]) when(change, show);
