// An answer that took one tap or one key waits a moment for Undo. Leaving the page sends it.

import { command } from "../lib/api.js";
import { all, announce, when } from "../lib/dom.js";
import { complain, report } from "../lib/outcome.js";
import { offerUndo } from "../lib/undo.js";

const HELD_FOR = 4000;
const NAMED_LENGTH = 80;

// By question. An answer stays here once it is sent, since a list that lags may still show its buttons.
const answers = new Map();
const nameOf = ({ post, key }) => `${post}/${key ?? ""}`;
const shortened = (words) => ([...words].length > NAMED_LENGTH ? `${[...words].slice(0, NAMED_LENGTH).join("")}…` : words);

export const isAnswered = (place) => answers.has(nameOf(place.dataset));

function show() {
  for (const button of all("[data-post] [data-one-tap]")) {
    const place = button.closest("[data-post]");
    const answer = answers.get(nameOf(place.dataset));
    place.toggleAttribute("data-answered", Boolean(answer));
    button.disabled = Boolean(answer) || place.matches("[data-ended]");
    button.ariaPressed = answer && (answer.choice ?? "") === button.value ? "true" : null;
  }
}

function takeBack(answer) {
  answers.delete(nameOf(answer));
  show();
}

async function deliver(answer) {
  const { thread, post, key, choice, text } = answer;
  const given = { answers: [{ post_id: post, key, choices: [choice], text }], keep_draft: true, keep_unseen: true };
  const [path, body] = choice ? [`/api/threads/${thread}/posts`, given] : [`/api/posts/${post}/close-question`, { key }];
  try {
    await command(path, body, { keepalive: true });
  } catch (error) {
    takeBack(answer);
    complain(`${error.code ? "Not sent" : "This may not have been sent"}: ${answer.named}. ${error.message}`);
  }
  announce("acted");
}

function send(answer) {
  clearTimeout(answer.timer);
  return (answer.sending ??= deliver(answer));
}

export const heldFor = ({ post_id: post, key }) => answers.get(nameOf({ post, key }));

// Those of some threads, or else all.
export const sendHeldAnswers = (threadIds) => Promise.all([...answers.values()].filter(({ thread }) => threadIds?.includes(thread) ?? true).map(send));

// With no choice, it dismisses the question.
export function hold(given, onUndo) {
  if (answers.has(nameOf(given))) return;
  const prompt = `“${shortened(given.prompt)}”`;
  const answer = { ...given, named: given.choice ? `“${given.choice}” to ${prompt}` : `Dismissing ${prompt}` };
  answers.set(nameOf(answer), answer);
  answer.timer = setTimeout(send, HELD_FOR, answer);
  offerUndo(() => {
    if (answer.sending) return report(`Too late to undo: ${answer.named}.`);
    clearTimeout(answer.timer);
    takeBack(answer);
    onUndo?.();
    report(`Undone: ${answer.named}.`);
  });
  report(given.choice ? `Answering ${answer.named}` : answer.named, { undoable: HELD_FOR });
  show();
}

for (const change of ["rows-shown", "posts-shown", "opened", "rows-checked"]) when(change, show);
addEventListener("pagehide", () => sendHeldAnswers());
// A phone may end a hidden page without another word.
document.addEventListener("visibilitychange", () => document.hidden && sendHeldAnswers());
