// What a model proposes for a first message, shown in the composer until the person chooses or edits.

import { post } from "../lib/api.js";
import { all, one, part } from "../lib/dom.js";

const PATIENCE = 3000;

const panelOf = (form) => part("preparation", form);
// A late answer to an earlier wording must not be shown.
const asked = new WeakMap();

function show(form, state, ...steps) {
  const panel = panelOf(form);
  panel.hidden = !state;
  panel.dataset.state = state ?? "";
  for (const step of all("[data-step]", panel)) step.hidden = !steps.includes(step.dataset.step);
  if (state) panel.scrollIntoView({ block: "nearest" });
}

function propose(form, { title, description, suggestion }) {
  form.elements.title.value = title;
  form.elements.description.value = description ?? "";
  part("suggested", form).textContent = suggestion?.title ?? "";
  part("suggested-about", form).textContent = suggestion ? [suggestion.project.name, suggestion.assignee && `goes to ${suggestion.assignee.name}`, suggestion.description].filter(Boolean).join(" · ") : "";
  one('[data-action="continue-thread"]', form).value = suggestion?.thread_id ?? "";
  show(form, "proposed", "proposal", suggestion && "suggestion");
}

function fail(form, problem) {
  part("why", form).textContent = `Not prepared. ${problem}`;
  show(form, "skippable", "failure", "skip");
}

export const prepares = (form) => Boolean(panelOf(form));
// Empty, waiting, skippable or proposed.
export const stateOf = (form) => panelOf(form).dataset.state;
export const isInPanel = (element) => Boolean(element.closest('[data-part="preparation"]'));
export const proposed = ({ elements }) => ({ title: elements.title.value.trim(), description: elements.description.value.trim() });
export const withdrawSuggestion = (form) => stateOf(form) === "proposed" && show(form, "proposed", "proposal");

export function discard(form) {
  asked.delete(form);
  if (prepares(form)) show(form);
}

export async function prepare(form, message) {
  asked.set(form, message);
  const isCurrent = () => asked.get(form) === message;
  show(form, "waiting", "waiting");
  const timer = setTimeout(() => isCurrent() && show(form, "skippable", "waiting", "skip"), PATIENCE);
  const answer = await post("/api/preparations", message).catch((error) => ({ problem: error.message }));
  clearTimeout(timer);
  if (!isCurrent()) return;
  if (answer.problem) fail(form, answer.problem);
  else propose(form, answer);
}
