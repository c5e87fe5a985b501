// Handing a thread's draft to the outbox.

import { one, quoted } from "../lib/dom.js";
import { noUndo } from "../lib/undo.js";
import { mentionsIn } from "../editor/mentions.js";
import { answersIn } from "../questions/picks.js";
import { isOn } from "../questions/decisions.js";
import { accept } from "../sending/outbox.js";
import { joined } from "./merge-drafts.js";
import { savedVersion } from "./other-devices.js";

const LONGEST_REASON = 4000;

// `more` are further arguments of the post.
export function sendReply(thread, draft, more) {
  const { thread: threadId } = thread.dataset;
  const { body, other, answers, comments, mentions, attachments } = draft.content;
  const { picks, denials } = answersIn(thread, draft.content);
  const questions = [...picks, ...denials].map(({ post_id: post, key, choices }) => ({ post, key, choice: choices[0] }));
  const isSent = (answer) => questions.some((question) => isOn(question)(answer));
  // The agent is stopped on the approval. It hears a denial's reason at once, and a body only in its next turn.
  const isTheReason = denials.length === 1 && joined(denials[0].text, body).length <= LONGEST_REASON && !mentions.length;
  if (isTheReason) denials[0].text = joined(denials[0].text, body);
  // While two versions exist, the server's is not this one, and must stay.
  const draftArguments = other ? { keep_draft: true } : { draft_version: savedVersion(threadId) };
  accept({
    kind: "reply",
    thread: threadId,
    path: `/api/threads/${threadId}/posts`,
    body: { body: isTheReason ? "" : body, answers: [...picks, ...denials], comments, mentions: mentionsIn(mentions), ...draftArguments, ...more },
    named: `Your reply in ${quoted(one("#thread-title", thread).textContent)}`,
    questions,
    draft: draft.name,
    words: { body, answers: answers.filter(isSent), comments, mentions, attachments },
  });
  draft.finish({ answers: answers.filter((each) => !isSent(each)) });
  noUndo("A reply that has been sent cannot be undone, but you can edit it.");
}
