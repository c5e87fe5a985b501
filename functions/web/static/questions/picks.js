// Question cards show, and change, the answers in a draft.

import { all, announce, one } from "../lib/dom.js";
import { isDecided, isOn } from "./decisions.js";

const cards = (thread, state) => all(`.posts .question:${state}`, thread);

export const answerTo = (card, { answers }) => answers.find(isOn(card.dataset));
export const hasEnded = (thread, answer) => cards(thread, "disabled").some((card) => isOn(card.dataset)(answer));

export function wasSent(thread, { post_id: post, key, text }) {
  return one(`[data-answers="${CSS.escape(`${post}/${key}`)}"] p`, thread)?.textContent.trim() === text.trim();
}

export function showPick(card, content) {
  const answer = answerTo(card, content);
  for (const option of all(".option input", card)) option.checked = answer?.choices.includes(option.value) ?? false;
  const words = one(".own-words > input", card);
  if (words.value.trim() !== (answer?.text ?? "").trim()) words.value = answer?.text ?? "";
}

export const showPicks = (thread, content) => cards(thread, "enabled").forEach((card) => showPick(card, content));

export function readPicks(card, draft) {
  const choices = all(".option input:checked", card).map((option) => option.value);
  const text = one(".own-words > input", card).value;
  const others = draft.content.answers.filter((answer) => !isOn(card.dataset)(answer));
  const answer = { post_id: card.dataset.post, key: card.dataset.key, choices, text };
  draft.change({ answers: choices.length || text.trim() ? [...others, answer] : others });
}

// A second click takes a pick back, which radio buttons do not do by themselves.
export function takeBack(radio, draft) {
  if (!answerTo(radio.closest(".question"), draft.content)?.choices.includes(radio.value)) return;
  radio.checked = false;
  radio.dispatchEvent(new Event("input", { bubbles: true }));
}

// What a reply answers. A reason or a comment on an approval asks for another version, so it denies that one.
export function answersIn(thread, content) {
  const approvals = cards(thread, "enabled").filter((card) => card.matches(".approval"));
  const isOpen = ({ post_id: post, key }) => !isDecided({ post, key });
  const denials = approvals
    .filter((card) => answerTo(card, content)?.text?.trim() || content.comments.some(isOn(card.dataset)))
    .map((card) => ({ post_id: card.dataset.post, key: card.dataset.key, choices: ["Deny"], text: answerTo(card, content)?.text ?? "" }));
  const picks = content.answers.filter((answer) => !approvals.some((card) => isOn(card.dataset)(answer)));
  return { picks: picks.filter(isOpen), denials: denials.filter(isOpen) };
}

// An agent that was restarted asks for the same thing again, and the comments on it follow.
export function followRepeats(thread, draft) {
  const withdrawn = cards(thread, "disabled").filter((card) => card.matches(".approval:not(.answered)"));
  const follow = (comment) => {
    const digest = withdrawn.find((card) => isOn(card.dataset)(comment))?.dataset.digest;
    const again = digest && cards(thread, "enabled").find((card) => card.dataset.digest === digest);
    return again ? { ...comment, post_id: again.dataset.post, key: again.dataset.key } : comment;
  };
  const { comments } = draft.content;
  announce("asked-again", follow);
  if (comments.some((each) => follow(each) !== each)) draft.change({ comments: comments.map(follow) });
}
