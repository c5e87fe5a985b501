// The line that says what just happened, with Undo where there is one.

import { all, one } from "./dom.js";

const SHOWN_FOR = 8000;
const PER_CHARACTER = 40;
const line = one("#outcome");
let timer;

// `undoable` is true, or for how many milliseconds.
export function report(text, { undoable = false, failed = false } = {}) {
  one("span", line).textContent = text;
  one("button", line).hidden = !undoable;
  line.className = failed ? "shown failed" : "shown";
  clearTimeout(timer);
  timer = setTimeout(hide, Number.isFinite(undoable) ? undoable : SHOWN_FOR + text.length * PER_CHARACTER);
}

function hide() {
  line.className = one("span", line).textContent = "";
  one("button", line).hidden = true;
}

// A complaint is about the last try, so it goes when the person tries again.
export function withdrawComplaint() {
  if (line.matches(".failed")) hide();
  for (const problem of all("dialog[open] > .problem")) problem.textContent = "";
}

addEventListener("online", withdrawComplaint);

// An open dialog covers the line, so it says so itself.
export function complain(text) {
  const problem = all("dialog[open] > .problem").at(-1);
  if (!problem) return report(text, { failed: true });
  problem.textContent = text;
  problem.scrollIntoView({ block: "nearest" });
}
