// The reply box: it and the question cards edit one draft, and Send sends it.

import { define } from "../lib/actions.js";
import { command, query, Unanswered } from "../lib/api.js";
import { announce, counted, one, part, when } from "../lib/dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { report } from "../lib/outcome.js";
import { readPicks, showPicks, takeBack } from "../questions/picks.js";
import { endOf, goToLatestEnd, newestFirst } from "../thread/position.js";
import { newest, refreshPosts } from "../thread/posts.js";
import { open } from "../thread/thread.js";

const drafts = new WeakMap();
const newestShown = new WeakMap();
const showState = (thread, text) => (part("state", thread).textContent = text);
const isEmpty = (thread) => !(drafts.get(thread).body.trim() || drafts.get(thread).answers.length) && Editor.in(thread).uploads.empty;

function showButton(thread) {
  const { length } = drafts.get(thread).answers;
  const button = one(".reply .primary", thread);
  button.textContent = length ? `Send ${counted(length, "answer")}` : "Send";
  button.disabled = isEmpty(thread);
}

function showPending(thread, { body, answers, attachments }) {
  const pending = one("template.pending", thread).content.firstElementChild.cloneNode(true);
  const said = [...answers.flatMap((each) => [...each.choices, each.text]), body, ...attachments.map((file) => file.name)];
  one("p", pending).textContent = said.filter(Boolean).join("\n");
  one(".posts", thread)[newestFirst(thread) ? "prepend" : "append"](pending);
  goToLatestEnd(thread);
  return pending;
}

async function deliver(thread, draft) {
  const message = await Editor.in(thread).message();
  one("#post-filters", thread).elements.calling.checked = false;
  const pending = showPending(thread, draft);
  try {
    const body = { ...message, answers: draft.answers, request_id: await draft.sending() };
    const { post } = await command(`/api/threads/${thread.dataset.thread}/posts`, body);
    draft.sent();
    Editor.in(thread).value = draft;
    Editor.in(thread).text.blur();
    announce("acted", { movesRows: true });
    // The reply is sent, whatever becomes of showing it.
    const showing = endOf(thread, "later").hidden || !thread.isConnected ? refreshPosts(thread) : open(`/app/post/${post.post_id}`);
    await showing.catch(() => announce("refresh-failed"));
  } finally {
    pending.remove();
  }
}

async function send(form) {
  const thread = form.closest(".thread");
  const draft = drafts.get(thread);
  if (isEmpty(thread)) return;
  form.ariaBusy = Editor.in(thread).text.readOnly = true;
  try {
    await deliver(thread, draft);
    showState(thread, "");
  } catch (error) {
    if (error instanceof Unanswered) return showState(thread, "No answer. Your words are kept: sending them again is safe.");
    const idIsSpent = error.code === "request_id_reused";
    draft.refused({ idIsSpent });
    showState(thread, "Not sent");
    refreshPosts(thread).catch(() => announce("refresh-failed"));
    if (!idIsSpent) throw error;
    report("Your earlier version did arrive. Send again to add this one.");
  } finally {
    form.ariaBusy = null;
    Editor.in(thread).text.readOnly = false;
    showButton(thread);
  }
}

// A new post may be this very draft, sent from another device. Leaving it here would invite sending it twice.
async function dropIfSentElsewhere(thread, draft) {
  const settled = () => !draft.unsaved && !draft.uncertain && draft.body;
  const body = settled();
  if (!body || (await query(`/api/inbox/threads/${thread.dataset.thread}/draft`)).draft || settled() !== body) return;
  draft.sent();
  Editor.in(thread).value = draft;
  showState(thread, "");
  showButton(thread);
}

define({ send, reply: () => one(".reply textarea")?.focus() });

when("opened", (thread) => {
  if (!one(".reply", thread)) return;
  const draft = Draft.of(thread.dataset.thread, JSON.parse(one(".reply", thread).dataset.draft));
  drafts.set(thread, draft);
  newestShown.set(thread, newest(thread));
  draft.onState = (text) => showState(thread, text);
  Editor.in(thread).value = draft;
  showPicks(thread, draft);
  showButton(thread);
  if (draft.uncertain) showState(thread, "This may not have been sent. Sending again is safe.");

  thread.addEventListener("input", ({ target }) => {
    if (target.closest(".question")) readPicks(target.closest(".question"), draft);
    else if (target.closest(".reply")) draft.change(Editor.in(thread).value);
    showButton(thread);
  });
  // A label passes its click on without the count, and a double-click must not take its own pick back.
  let clicks = 0;
  thread.addEventListener("mousedown", ({ detail }) => (clicks = detail));
  thread.addEventListener("keydown", () => (clicks = 0));
  thread.addEventListener("click", ({ target }) => target.matches('.option [type="radio"]') && clicks < 2 && takeBack(target, draft));
});

when("posts-shown", (thread) => {
  if (!drafts.has(thread)) return;
  if (!drafts.get(thread).uncertain) one(".posts > .pending", thread)?.remove();
  if (newest(thread) > newestShown.get(thread)) dropIfSentElsewhere(thread, drafts.get(thread)).catch(() => {});
  newestShown.set(thread, newest(thread));
  showPicks(thread, drafts.get(thread));
  showButton(thread);
});
