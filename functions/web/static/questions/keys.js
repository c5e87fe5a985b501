// The number keys, and Return in a card.

import { all, one } from "../lib/dom.js";
import { run } from "../lib/actions.js";
import { hasJustAdvanced, target } from "./target.js";

export function pressNumber(number) {
  const place = target();
  if (!place) return;
  const button = one(`[data-number="${number}"]`, place);
  if (place.closest(".row")) {
    if (button?.href) button.click();
    else if (button && !(button.matches("[data-allows]") && hasJustAdvanced())) run("answer-by-key", button);
    return;
  }
  // An action may reach beyond the screen, so a number only moves to its button, which Enter then presses.
  // The number after the last option is the field for the person's own words.
  const option = all(".option input", place)[number - 1];
  button?.closest("details")?.setAttribute("open", "");
  (option ?? button)?.focus();
  option?.click();
}

const hasAnAnswer = (card) => Boolean(one(":checked", card) || one(".own-words > input", card).value.trim());

// It moves on to the message's next question, and sends only once each of them has an answer.
export function pressReturn(card) {
  const siblings = all(".question:enabled:not([data-answered])", card.closest(".post"));
  const next = [...siblings.slice(siblings.indexOf(card)), ...siblings].find((each) => !hasAnAnswer(each));
  if (next) one(document.activeElement.type === "text" ? ".own-words > input" : "input", next).focus();
  else one(".reply")?.requestSubmit();
}
