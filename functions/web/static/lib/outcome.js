// The line that says what just happened, with Undo where there is one.

import { all, one } from "./dom.js";

const SHOWN_FOR = 8000;
const PER_CHARACTER = 40;
const line = one("#outcome");
let timer;

export function report(text, { undoable = false } = {}) {
  one("span", line).textContent = text;
  one("button", line).hidden = !undoable;
  line.classList.add("shown");
  clearTimeout(timer);
  timer = setTimeout(() => {
    line.classList.remove("shown");
    one("button", line).hidden = true;
  }, SHOWN_FOR + text.length * PER_CHARACTER);
}

// An open dialog covers the line, so it says so itself.
export function complain(text) {
  const problem = all("dialog[open] > .problem").at(-1);
  if (!problem) return report(text);
  problem.textContent = text;
  problem.scrollIntoView({ block: "nearest" });
}
