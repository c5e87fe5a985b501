// Question cards show, and change, the answers in a draft.

import { all, one } from "../lib/dom.js";

const isFor = (card) => (answer) => answer.post_id === card.dataset.post && answer.key === card.dataset.key;

export function showPicks(thread, draft) {
  const ended = all(".question:disabled", thread);
  const live = draft.answers.filter((answer) => !ended.some((card) => isFor(card)(answer)));
  if (live.length < draft.answers.length && !draft.uncertain) draft.change({ answers: live });
  for (const card of all(".question:enabled", thread)) {
    const answer = draft.answers.find(isFor(card));
    for (const option of all(".option input", card)) option.checked = answer?.choices.includes(option.value) ?? false;
    const words = one(".own-words input", card);
    if (words !== document.activeElement) words.value = answer?.text ?? "";
  }
}

export function readPicks(card, draft) {
  const choices = all(".option input:checked", card).map((option) => option.value);
  const text = one(".own-words input", card).value;
  const others = draft.answers.filter((answer) => !isFor(card)(answer));
  const answer = { post_id: card.dataset.post, key: card.dataset.key, choices, text };
  draft.change({ answers: choices.length || text.trim() ? [...others, answer] : others });
}

// A second click takes a pick back, which radio buttons do not do by themselves.
export function takeBack(radio, draft) {
  if (!draft.answers.find(isFor(radio.closest(".question")))?.choices.includes(radio.value)) return;
  radio.checked = false;
  radio.dispatchEvent(new Event("input", { bubbles: true }));
}
