// The composer's project, agent, branch and options. The project comes first, and the rest follows from it.

import { fragment } from "../lib/api.js";
import { all, one, part } from "../lib/dom.js";
import { keep, kept } from "../lib/storage.js";
import { showOptions } from "../thread/options.js";
import { Editor } from "./editor.js";

const OPTIONS = ["mode", "model", "effort"];

const workersIn = (form) => JSON.parse(one("[data-workers]", form).dataset.workers);
const same = (first, second) => first.trim().toLowerCase() === second.trim().toLowerCase();
const branchesOf = (worker, project) => Object.entries(worker.projects).find(([name]) => same(name, project))?.[1];
const lastChoices = (form) => kept(`last-choices/${form.dataset.scope}`) ?? { project: "", agents: [] };
const canBeChosen = (form, id) => all("option", form.elements.assignee).some(({ value }) => value === id);

export function rememberChoices(form) {
  const { project, assignee } = form.elements;
  if (!assignee) return;
  const others = lastChoices(form).agents.filter(([name]) => !same(name, project.value));
  keep(`last-choices/${form.dataset.scope}`, { project: project.value.trim(), agents: [[project.value, assignee.value], ...others] });
}

// The agent that the project had last. Otherwise one whose worker is there, if the chosen one's is not.
export function followProject(form) {
  const { project, assignee } = form.elements;
  if (!assignee) return;
  const last = lastChoices(form).agents.find(([name, id]) => same(name, project.value) && canBeChosen(form, id));
  const there = workersIn(form).filter((worker) => branchesOf(worker, project.value)).map(({ agent }) => agent);
  if (last) assignee.value = last[1];
  else if (there.length && !there.includes(assignee.value)) assignee.value = there[0];
}

export function startWithLastChoices(form) {
  const { project, assignee } = form.elements;
  if (assignee) project.value ||= lastChoices(form).project;
  followProject(form);
}

// The first is the one that the worker would start from anyway.
function showBranches(select, branches, chosen) {
  if (select.dataset.offers !== JSON.stringify(branches)) select.replaceChildren(...branches.map((name, index) => new Option(name, index ? name : "")));
  select.dataset.offers = JSON.stringify(branches);
  select.value = branches.indexOf(chosen) > 0 ? chosen : "";
  select.closest("label").hidden = branches.length < 2;
}

async function loadOptions(form, wanted) {
  const [place, name] = [part("options", form), JSON.stringify(wanted)];
  if (place.dataset.of === name) return;
  Object.assign(place, { hidden: true }).replaceChildren();
  place.dataset.of = name;
  Editor.in(form).commands.takeFrom(wanted.agent_id ? wanted : undefined);
  const fields = wanted.agent_id && (await fragment("/app/fragments/composer/options", wanted).catch(() => undefined));
  if (!fields || place.dataset.of !== name) return;
  place.replaceChildren(fields);
  place.hidden = !place.firstElementChild;
  const { options } = Editor.in(form).draft.content;
  for (const [field, value] of Object.entries(options?.of === name ? options.values : {})) {
    if (form.elements[field]) form.elements[field].value = value;
    if (!place.hidden) showOptions(place);
  }
}

export function showAgent(form, { branch }) {
  const { project, assignee } = form.elements;
  if (!assignee) return;
  const its = workersIn(form).filter(({ agent }) => agent === assignee.value);
  const there = its.find((worker) => branchesOf(worker, project.value));
  const worker = there ?? its.find(({ projects }) => !project.value.trim() || !Object.keys(projects).length);
  const [line, missing] = [part("worker", form), its.length ? "None of this agent’s workers has this project, so one will ask where to work." : "None of this agent’s workers is online. Your message will wait for one."];
  line.textContent = worker ? `Online${worker.machine ? ` on ${worker.machine}` : ""}.` : missing;
  line.className = worker ? "" : "warning";
  line.hidden = !assignee.value;
  for (const button of all('[data-action="write-in-project"]', form)) button.ariaPressed = same(button.value, project.value) ? "true" : null;
  showBranches(form.elements.branch, there ? branchesOf(there, project.value) : [], branch);
  // While a name is being typed, it is not yet any project's.
  loadOptions(form, { agent_id: assignee.value, project: there || document.activeElement !== project ? project.value.trim() : "" });
}

// The mode goes even if it was left alone, so that the thread starts in the one that was shown.
export function chosenOptions(form) {
  const fields = OPTIONS.map((name) => form.elements[name]).filter((field) => field?.value);
  const sent = fields.filter(({ name, selectedOptions }) => name === "mode" || !selectedOptions[0].defaultSelected);
  return sent.length ? { of: part("options", form).dataset.of, values: Object.fromEntries(sent.map(({ name, value }) => [name, value])) } : undefined;
}
