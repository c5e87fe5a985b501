// Showing a reply in its thread from the moment that it is sent.

import { all, announce, one, when } from "../lib/dom.js";
import { isLate, waitingReplies } from "../sending/outbox.js";
import { endOf, goToLatestEnd, newestFirst } from "./position.js";
import { refreshPosts } from "./posts.js";
import { open, openThread } from "./thread.js";

const pendingIn = (thread, { id }) => all(".post.pending", thread).find(({ dataset }) => dataset.entry === id);

function add(thread, { id, body: { answers, body, comments }, words }) {
  const pending = one("template.pending", thread).content.firstElementChild.cloneNode(true);
  const said = [...answers.flatMap((each) => [...each.choices, each.text]), body, ...comments.map((each) => each.text), ...words.attachments.map((file) => file.name)];
  pending.dataset.entry = id;
  one("p", pending).textContent = said.filter(Boolean).join("\n");
  one(".posts", thread)[newestFirst(thread) ? "prepend" : "append"](pending);
  return pending;
}

function show() {
  const thread = openThread();
  if (!thread) return;
  const replies = waitingReplies(thread.dataset.thread);
  for (const pending of all(".post.pending:not([data-arrived])", thread)) if (!replies.some(({ id }) => id === pending.dataset.entry)) pending.remove();
  for (const entry of replies) {
    const state = one("small", pendingIn(thread, entry) ?? add(thread, entry));
    if (state.classList.toggle("danger", isLate(entry))) state.textContent = "Not sent yet";
  }
}

export function goToOwnReply(thread) {
  one("#post-filters", thread).elements.calling.checked = false;
  goToLatestEnd(thread);
}

for (const change of ["outbox-changed", "opened"]) when(change, show);
when("posts-shown", (thread) => {
  for (const pending of all(".pending[data-arrived]", thread)) if (one(`.post[data-post="${pending.dataset.arrived}"]`, thread)) pending.remove();
});
when("arrived", ({ entry, result }) => {
  const thread = openThread();
  const pending = thread && pendingIn(thread, entry);
  if (!pending) return;
  pending.dataset.arrived = result.post.post_id;
  const showing = endOf(thread, "later").hidden ? refreshPosts(thread) : open(`/app/post/${result.post.post_id}`);
  showing.catch(() => announce("refresh-failed")).finally(() => pending.remove());
});
