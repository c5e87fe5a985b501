// The composer for a new thread.

import { define } from "../lib/actions.js";
import { parameters, tab } from "../lib/address.js";
import { newRequestId } from "../lib/api.js";
import { chosenOptions, followProject, rememberChoices, showAgent, startWithLastChoices } from "./choosing-an-agent.js";
import { chip } from "./chips.js";
import { showRendered } from "../lib/dialogs.js";
import { all, one, part, quoted } from "../lib/dom.js";
import { Draft } from "../drafts/draft.js";
import { Editor } from "./editor.js";
import { mentionsIn } from "./mentions.js";
import { complain } from "../lib/outcome.js";
import * as preparation from "./preparation.js";
import { accept, attempt, drop } from "../sending/outbox.js";
import { typingAhead } from "./typing.js";
import { open } from "../thread/thread.js";

const TITLE_LENGTH = 200;
const THREAD_IS_GONE = ["version_conflict", "archived", "not_found", "forbidden"];

const draftOf = (form) => Editor.in(form).draft;
const settingsIn = ({ elements: { project, assignee } }) => ({ project: project.value, assignee: assignee?.value });

function show(form) {
  const { content } = draftOf(form);
  const remove = () => {
    draftOf(form).change({ context: undefined });
    form.elements.context.focus();
  };
  if (form.ariaBusy) return;
  for (const name of Object.keys(settingsIn(form))) if (content[name] !== undefined && content[name] !== form.elements[name].value) form.elements[name].value = content[name];
  part("context", form).replaceChildren(content.context ? chip(content.context.title, remove) : "");
  showAgent(form, content);
}

// One of the known contexts, or else a new one, which is made when the thread is.
function chooseContext(form) {
  const given = form.elements.context.value.trim();
  if (!given) return;
  const known = all("#known-contexts option").find((option) => [option.value, option.dataset.link].includes(given));
  const link = /^https?:\/\//i.test(given) ? given : undefined;
  const title = [...given.replace(/^https?:\/\//i, "")].slice(0, TITLE_LENGTH).join("");
  form.elements.context.value = "";
  draftOf(form).change({ context: known ? { id: known.dataset.id, title: known.value } : { title, link, requestId: newRequestId() } });
}

// A choice is a thread to continue, or else the fields of a new one.
function entryFor(form, { threadId, ...prepared }) {
  const { body, mentions, attachments, context } = draftOf(form).content;
  const { project, assignee } = settingsIn(form);
  const branch = form.elements.branch?.value;
  const place = { project: project.trim(), group_id: form.dataset.scope };
  const post = { body, mentions: mentionsIn(mentions), assignee, context_id: context?.id };
  const tags = "memory" in form.dataset ? ["memory"] : [];
  return {
    kind: "thread",
    ...(threadId ? { path: `/api/threads/${threadId}/continue`, body: post } : { path: "/api/topics", body: { ...post, ...place, ...prepared, tags, base_branch: branch, agent_options: chosenOptions(form)?.values } }),
    context: context?.requestId && { title: context.title, link: context.link, ...place, request_id: context.requestId },
    named: `Your message ${quoted(body.trim() || attachments[0].name)}`,
    draft: draftOf(form).name,
    words: { body, mentions, attachments, context, project, assignee, branch, options: chosenOptions(form) },
  };
}

const sendAs = (form, choice) => form.ariaBusy || typingAhead(() => sendNow(form, choice));

async function sendNow(form, choice) {
  const editor = Editor.in(form);
  await editor.ready();
  const id = accept(entryFor(form, choice));
  rememberChoices(form);
  form.ariaBusy = editor.text.readOnly = true;
  editor.draft.finish();
  const { result, refusal } = await attempt(id);
  if (!form.isConnected) return;
  if (!refusal) {
    // With no answer, the outbox goes on trying, and says so.
    form.closest("dialog").close();
    if (result) await open(`/app/threads/${result.post.thread_id}`);
    return;
  }
  drop(id);
  form.ariaBusy = null;
  editor.text.readOnly = false;
  editor.show();
  if (choice.threadId && THREAD_IS_GONE.includes(refusal.code)) preparation.withdrawSuggestion(form);
  throw refusal;
}

async function send(form) {
  await Editor.in(form).ready();
  chooseContext(form);
  const { body, attachments } = draftOf(form).content;
  if (form.ariaBusy) return undefined;
  if (!body.trim() && !attachments.length) return complain("Write something, or attach a file.");
  if (!body.trim() || !preparation.prepares(form)) return sendAs(form, {});
  const state = preparation.stateOf(form);
  if (state === "proposed") return sendAs(form, preparation.proposed(form));
  if (state === "skippable") return sendAs(form, {});
  if (state === "waiting") return undefined;
  complain("");
  return void preparation.prepare(form, { body, project: settingsIn(form).project.trim(), group_id: form.dataset.scope || "home" });
}

function edited(form, field) {
  if (preparation.isInPanel(field)) return;
  preparation.discard(form);
  if (field.name === "project") followProject(form);
  draftOf(form).change({ ...settingsIn(form), branch: form.elements.branch?.value, ...(field.closest(".agent-options") && { options: chosenOptions(form) }) });
}

define({
  async compose() {
    const { scope, project } = parameters();
    const form = one("form", await showRendered("/app/fragments/composer", { in: tab, scope, project }));
    const draft = new Draft(`composer/${"memory" in form.dataset ? "memory" : "thread"}/${form.dataset.scope}`);
    startWithLastChoices(form);
    Editor.in(form).edit(draft);
    draft.watch(form, () => show(form));
    form.addEventListener("input", ({ target }) => edited(form, target));
    form.elements.project.addEventListener("blur", () => show(form));
  },
  "choose-context": (input) => chooseContext(input.form),
  "write-in-project"({ form, value }) {
    form.elements.project.value = value;
    edited(form, form.elements.project);
  },
  "start-thread": send,
  "start-prepared": ({ form }) => sendAs(form, preparation.proposed(form)),
  "start-unprepared": ({ form }) => sendAs(form, {}),
  "continue-thread": ({ form, value }) => sendAs(form, { threadId: value }),
});
