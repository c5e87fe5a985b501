// Answering, deciding or dismissing one question. It waits in the outbox for a moment, for Undo.

import { all, counted, quoted, when } from "../lib/dom.js";
import { report } from "../lib/outcome.js";
import { offerUndo } from "../lib/undo.js";
import { replyDraft } from "../drafts/draft.js";
import { doubtAbout, reportTakenBack } from "../sending/marks.js";
import { accept, entries, isSameQuestion, takeBack } from "../sending/outbox.js";

// Tests choose their own.
const HELD_FOR = globalThis.undoMilliseconds ?? 4000;

// A list that lags may still show the buttons of what has arrived.
const arrived = [];
const undoOffers = new Map();

const standing = () => [...arrived, ...entries().filter((entry) => !entry.refusal)];
const among = (given, question) => given.flatMap((entry) => entry.questions).find((each) => isSameQuestion(each, question));
export const isDecided = (question) => Boolean(among(standing(), question));

// Of a draft's answers and comments.
export const isOn = ({ post, key }) => (each) => each.post_id === post && each.key === key;

function show() {
  const given = standing();
  for (const button of all("[data-post] [data-one-tap]")) {
    const place = button.closest("[data-post]");
    const decision = among(given, place.dataset);
    place.toggleAttribute("data-answered", Boolean(decision));
    button.disabled = Boolean(decision) || place.matches("[data-ended]");
    button.ariaPressed = decision && (decision.choice ?? "") === button.value ? "true" : null;
  }
}

// A question's own words go with its answer, and an approval's reason and comments only with its denial.
function wordsFor(place, choice, { answers, comments }) {
  const carries = place.matches(".approval") ? choice === "Deny" : Boolean(choice);
  const own = { answers: answers.filter(isOn(place.dataset)).filter(({ text }) => text?.trim()), comments: comments.filter(isOn(place.dataset)) };
  return { taken: carries ? own : { answers: [], comments: [] }, leavesWords: !carries && own.answers.length + own.comments.length > 0 };
}

// With no choice it dismisses. `edit` is a changed action, with the draft and the words that it came from.
function hold({ place, choice, edit }) {
  const [{ post, key }, { thread }] = [place.dataset, place.closest("[data-thread]").dataset];
  const draft = replyDraft(thread);
  const { answers, comments } = draft.content;
  const { taken, leavesWords } = wordsFor(place, choice, { answers, comments });
  const what = quoted(edit?.words.body ?? place.dataset.named);
  const answer = { post_id: post, key, choices: [choice], text: taken.answers[0]?.text, edited_input: edit?.input };
  const request = choice
    ? { path: `/api/threads/${thread}/posts`, body: { answers: [answer], comments: taken.comments, keep_draft: true, keep_unseen: true } }
    : { path: `/api/posts/${post}/close-question`, body: { key } };
  const named = choice ? `“${choice}” to ${what}${taken.comments.length ? `, with ${counted(taken.comments.length, "comment")}` : ""}` : `Dismissing ${what}`;
  const id = accept({ kind: "decision", thread, ...request, named, questions: [{ post, key, choice }], draft: edit?.draft ?? draft.name, words: edit?.words ?? taken }, HELD_FOR);
  const without = (list, gone) => list.filter((each) => !gone.includes(each));
  if (taken.answers.length + taken.comments.length) draft.change({ answers: without(answers, taken.answers), comments: without(comments, taken.comments) });
  return { id, choice, named, leavesWords };
}

function undo(held, onUndo) {
  const undone = held.map(({ id }) => takeBack(id)).filter(Boolean);
  const named = held.length > 1 ? counted(held.length, "decision") : held[0].named;
  if (!undone.length) return report(`Too late to undo: ${named}.`);
  onUndo?.();
  if (held.length === 1) return reportTakenBack(undone[0], "Undone");
  return report((undone.length < held.length ? `Undone: ${undone.length} of ${named}. The others have been sent.` : `Undone: ${named}.`) + doubtAbout(...undone));
}

function summary(held) {
  if (held.length === 1) return held[0].choice ? `Answering ${held[0].named}` : held[0].named;
  const denied = held.filter(({ choice }) => choice === "Deny").length;
  return `Sending ${counted(held.length, "decision")}: ${held.length - denied} to allow, ${denied} to deny`;
}

// Each has a `place` on the page and a `choice`. One Undo takes them all back.
export function decide(decisions, onUndo) {
  const held = decisions.filter(({ place }) => !isDecided(place.dataset)).map(hold);
  if (!held.length) return;
  const withdrawUndo = offerUndo(() => undo(held, onUndo));
  if (held.length === 1) undoOffers.set(held[0].id, withdrawUndo);
  report(summary(held) + (held.some(({ leavesWords }) => leavesWords) ? ". What you typed does not go with it, and stays in your reply." : ""), { undoable: HELD_FOR });
}

// Returns whether the question is undecided now.
export function reconsider(question) {
  const entry = entries().find((each) => each.kind === "decision" && !each.refusal && among([each], question));
  if (entry && takeBack(entry.id)) {
    undoOffers.get(entry.id)?.();
    reportTakenBack(entry, "Taken back");
  }
  return !isDecided(question);
}

when("arrived", ({ entry }) => arrived.push(entry));
for (const change of ["outbox-changed", "rows-shown", "posts-shown", "opened", "rows-checked", "redrawn"]) when(change, show);
