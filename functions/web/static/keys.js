// Keyboard shortcuts.

import { run } from "./lib/actions.js";
import { topDialog } from "./lib/dialogs.js";
import { all, composing, one } from "./lib/dom.js";
import { holdForKeys } from "./inbox/list.js";
import { scrollerOf } from "./thread/position.js";
import { currentRow, move } from "./inbox/rows.js";
import { selecting, stopSelecting, toggle } from "./inbox/selection.js";
import { isOpening, openThread } from "./thread/thread.js";
import { typingAhead } from "./editor/type-ahead.js";

async function openCurrent() {
  if (currentRow()) await run("open", one(".title", currentRow()));
}

function step(direction) {
  holdForKeys();
  if (move(direction) && openThread() && !selecting()) openCurrent();
}

function showsAny(scroller, element) {
  const [outer, inner] = [scroller, element].map((each) => each.getBoundingClientRect());
  return inner.bottom > outer.top && inner.top < outer.bottom;
}

function showsAll(scroller, element) {
  const [outer, inner] = [scroller, element].map((each) => each.getBoundingClientRect());
  return inner.top >= outer.top && inner.bottom <= outer.bottom + 1;
}

// In a thread a number only moves to the approval's button, which Enter then presses. A row must be wholly in view.
function decide(number) {
  if (openThread()) {
    const card = all(".question:enabled").find((each) => showsAny(scrollerOf(openThread()), each));
    if (!card?.matches(".approval")) return false;
    one(`[data-number="${number}"]`, card)?.focus();
    return true;
  }
  const row = currentRow();
  if (!row?.matches("[data-approval]")) return false;
  if (!selecting() && showsAll(one("#rows"), row)) one(`[data-number="${number}"]`, row)?.click();
  return true;
}

// In a thread: the question in focus, else the first without a pick. In the list: the row's answer, sent at once.
function pick(number) {
  if (isOpening() || decide(number)) return;
  const cards = all(".question:enabled");
  const unpicked = cards.find((card) => one(".option", card) && !one(":checked", card));
  const card = cards.find((each) => one('[type="checkbox"]:focus', each)) ?? unpicked ?? cards.at(-1);
  const options = openThread() ? card && all(".option input", card) : currentRow() && all('[data-action="answer"]', currentRow());
  options?.[number - 1]?.focus();
  options?.[number - 1]?.click();
}

const SHORTCUTS = {
  j: () => step(1),
  k: () => step(-1),
  x: () => toggle(currentRow()),
  e: () => run("close"),
  z: () => run("undo"),
  s: () => run("snooze"),
  u: () => run("mark-unread"),
  a: () => run("review"),
  i: () => run("details"),
  c: () => typingAhead(() => run("compose")),
  r: () =>
    typingAhead(async () => {
      if (!openThread() || isOpening()) await openCurrent();
      await run("reply");
    }),
  "/": () => (one("#filters")?.offsetParent ? one('#filters [type="search"]').select() : location.assign("/app/search")),
  "?": () => run("help"),
  escape: () => (selecting() ? stopSelecting() : run("leave")),
};

// In parts of the pane's height. Focus stays in the list while J and K open threads, and these keys still read on.
const SCROLLS = { " ": 0.85, pagedown: 0.85, pageup: -0.85, arrowdown: 0.1, arrowup: -0.1 };

function scrollThread(part) {
  const scroller = scrollerOf(openThread());
  scroller.scrollBy(0, part * scroller.clientHeight);
}

function actionFor({ target, ctrlKey, metaKey, altKey, shiftKey, repeat }, key) {
  const modified = ctrlKey || metaKey;
  if (key === "enter" && (modified || target.matches(".question input"))) {
    const form = one(".editor", topDialog() ?? document)?.closest("form");
    return form && (() => form.requestSubmit());
  }
  if (topDialog() || one(":popover-open") || modified || altKey) return undefined;
  if (target.matches('textarea, select, input:not([type="radio"], [type="checkbox"])')) {
    return (key === "escape" || (key === "enter" && target.type === "search")) && (() => target.blur());
  }
  if (key in SCROLLS && openThread() && target.matches("body, .title, .thread")) return () => scrollThread(SCROLLS[key] * (shiftKey ? -1 : 1));
  // A held key must not close or answer one thread after another.
  if (repeat && !["j", "k"].includes(key)) return undefined;
  if (key === "enter") return target === document.body && openCurrent;
  return /^[1-9]$/.test(key) ? () => pick(Number(key)) : SHORTCUTS[key];
}

document.addEventListener("keydown", (event) => {
  const action = !composing(event) && actionFor(event, event.key?.toLowerCase());
  if (!action) return;
  event.preventDefault();
  action();
});
