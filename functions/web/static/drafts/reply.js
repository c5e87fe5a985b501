// The reply box: it and the question cards edit one draft.

import { define } from "../lib/actions.js";
import { every } from "../lib/api.js";
import { all, announce, counted, one, part, when } from "../lib/dom.js";
import { report } from "../lib/outcome.js";
import { Editor } from "../editor/editor.js";
import { answersIn, answerTo, followRepeats, hasEnded, readPicks, showPicks, takeBack, wasSent } from "../questions/picks.js";
import { waitingReplies } from "../sending/outbox.js";
import { goToOwnReply } from "../thread/pending-posts.js";
import { openThread } from "../thread/thread.js";
import { replyDraft } from "./draft.js";
import { heardFromServer, refreshDraft } from "./other-devices.js";
import { sendReply } from "./send-reply.js";

const lastSent = new WeakMap();
// By thread: the agents that had a worker online when one was first mentioned.
const online = new WeakMap();

export const draftOf = (thread) => (thread && one(".reply", thread) ? replyDraft(thread.dataset.thread) : undefined);

function isEmpty(thread, content) {
  const { picks, denials } = answersIn(thread, content);
  return !(content.body.trim() || picks.length || denials.length || content.comments.length || content.attachments.length);
}

// Words alone leave a question open, so one that wants nothing but words is offered them.
function offerAsTheAnswer(thread, content) {
  const cards = all(".posts .question:enabled:not(.approval, [data-answered], :has(.option))", thread).filter((card) => !answerTo(card, content));
  const card = cards.find((each) => each.matches(".target")) ?? (cards.length === 1 ? cards[0] : undefined);
  // Words that were sent before a question was asked were not meant for it.
  const sent = lastSent.get(thread);
  const text = content.body.trim() || (sent?.openThen.includes(card?.dataset.post) && sent.text);
  if (!card || !text || waitingReplies(thread.dataset.thread).length) return undefined;
  const answer = { post_id: card.dataset.post, key: card.dataset.key, choices: [], text };
  const sendIt = () => {
    draftOf(thread).change({ body: "", answers: [...content.answers, answer] });
    return send(thread);
  };
  return [`“${one("legend", card).textContent}” ${content.body.trim() ? "waits for an answer" : "is still open"}. A reply alone does not answer it.`, { "Send as the answer": sendIt }];
}

// A mention starts no work, which is rarely what is meant when the agent could take it up now.
function offerToAssign(thread, { mentions }) {
  const agents = one("#thread-work", thread).dataset.assignee ? [] : mentions.filter(({ kind }) => kind === "agent");
  if (agents.length && !online.has(thread)) {
    online.set(thread, []);
    every("/api/workers").then((workers) => online.set(thread, workers.map(({ agent }) => agent.id)) && showDraft(thread), () => {});
  }
  const agent = agents.find(({ id }) => online.get(thread).includes(id));
  return agent && [`${agent.name} is online, but a mention alone gives it no work.`, { [`Send and assign to ${agent.name}`]: () => send(thread, { assignee: agent.id }) }];
}

// A conversation that has ended in its terminal would not get the reply.
function offerToContinue(thread, { body }) {
  const { continueWith, named } = one("#thread-work", thread).dataset;
  if (!continueWith || !(body.trim() || lastSent.get(thread)?.text)) return undefined;
  const sendIt = () => {
    if (!body.trim()) draftOf(thread).change({ body: "Go on." });
    return send(thread, { assignee: continueWith });
  };
  return [`This conversation has ended. ${named} can go on with it in the same folder.`, { [`${body.trim() ? "Send and continue" : "Continue"} on the worker`]: sendIt }];
}

function labelFor({ picks, denials }, { comments }) {
  const [answers, commented] = [picks.length && counted(picks.length, "answer"), comments.length && counted(comments.length, "comment")];
  if (!denials.length) return `Send ${answers || commented || ""}`.trim();
  return `Deny${denials.length > 1 ? ` ${denials.length}` : ""} with ${commented || "your reason"}${answers ? `, and send ${answers}` : ""}`;
}

function showControls(thread) {
  const { content } = draftOf(thread);
  const [button, answers] = [one(".reply .primary", thread), answersIn(thread, content)];
  if (button.textContent !== labelFor(answers, content)) button.textContent = labelFor(answers, content);
  button.toggleAttribute("data-answers", answers.picks.length + answers.denials.length > 0);
  button.disabled = isEmpty(thread, content);
  Editor.in(thread).suggest(offerAsTheAnswer(thread, content) ?? offerToContinue(thread, content) ?? offerToAssign(thread, content));
}

function showDraft(thread) {
  if (!thread.isConnected) return;
  showPicks(thread, draftOf(thread).content);
  announce("draft-shown", thread);
  showControls(thread);
}

// What was typed for a question that has ended moves to the reply box, and whoever was typing it goes on there.
function catchUp(thread) {
  followRepeats(thread, draftOf(thread));
  const hadWords = draftOf(thread).moveToBody((each) => hasEnded(thread, each), (each) => wasSent(thread, each));
  if (hadWords) report("That question has ended. What you typed for it is in the reply box.");
}

async function send(thread, more = {}) {
  await Editor.in(thread).ready();
  const draft = draftOf(thread);
  const { content } = draft;
  if (isEmpty(thread, content)) return;
  const openThen = all(".posts .question:enabled", thread).map(({ dataset }) => dataset.post);
  lastSent.set(thread, content.answers.length ? undefined : { text: content.body.trim(), openThen });
  sendReply(thread, draft, more);
  part("state", thread).textContent = "";
  goToOwnReply(thread);
}

define({
  send: (form) => send(form.closest(".thread")),
  interrupt: (button) => send(button.closest(".thread"), { interrupt: true }),
  steer: (button) => send(button.closest(".thread"), { steer: true }),
  reply: () => one(".reply textarea")?.focus(),
});

when("opened", (thread) => {
  const draft = draftOf(thread);
  if (!draft) return;
  heardFromServer(thread.dataset.thread, JSON.parse(one(".reply", thread).dataset.draft));
  catchUp(thread);
  Editor.in(thread).edit(draft);
  draft.watch(thread, () => showDraft(thread));

  thread.addEventListener("input", ({ target }) => target.closest(".question") && readPicks(target.closest(".question"), draft));
  // A label passes its click on without the count, and a double-click must not take its own pick back.
  let clicks = 0;
  thread.addEventListener("mousedown", ({ detail }) => (clicks = detail));
  thread.addEventListener("keydown", () => (clicks = 0));
  thread.addEventListener("click", ({ target }) => target.matches('.option [type="radio"]') && clicks < 2 && takeBack(target, draft));
});

let typingIn;
when("posts-arriving", () => (typingIn = one(".own-words > input:focus")));
when("posts-shown", (thread) => {
  if (!draftOf(thread)) return;
  catchUp(thread);
  showDraft(thread);
  if (typingIn && !typingIn.isConnected && document.activeElement === document.body) Editor.in(thread).focusAtEnd();
  typingIn = undefined;
  refreshDraft(thread.dataset.thread);
});
for (const change of ["outbox-changed", "work-shown"]) when(change, () => draftOf(openThread()) && showControls(openThread()));
when("refused", () => draftOf(openThread()) && followRepeats(openThread(), draftOf(openThread())));
when("draft-state", ({ thread, state }) => {
  if (draftOf(openThread()) && openThread().dataset.thread === thread) part("state", openThread()).textContent = state;
});

// Another device may have written since.
const refresh = () => document.hidden || (draftOf(openThread()) && refreshDraft(openThread().dataset.thread));
addEventListener("focus", refresh);
document.addEventListener("visibilitychange", refresh);
document.addEventListener("focusin", ({ target }) => target.matches(".reply textarea") && refresh());
