// Keyboard shortcuts.

import { run } from "./lib/actions.js";
import { topDialog } from "./lib/dialogs.js";
import { composing, one } from "./lib/dom.js";
import { holdRows } from "./inbox/list.js";
import { scrollerOf } from "./thread/position.js";
import { currentRow, move } from "./inbox/rows.js";
import { selecting, stopSelecting, toggle } from "./inbox/selection.js";
import { isOpening, openThread } from "./thread/thread.js";
import { pressNumber, pressReturn } from "./questions/keys.js";
import { rowIsMeant } from "./questions/target.js";
import { typingAhead } from "./editor/typing.js";

async function openCurrent() {
  if (currentRow()) await run("open", one(".title", currentRow()));
}

function step(direction) {
  holdRows();
  if (move(direction) && openThread() && !selecting()) openCurrent();
}

// A key that changes a row reaches only one that the person can have seen.
const onRows = (action) => () => (selecting() || (openThread() && !isOpening()) || rowIsMeant()) && run(action);

const SHORTCUTS = {
  j: () => step(1),
  k: () => step(-1),
  x: () => rowIsMeant() && toggle(currentRow()),
  e: onRows("close"),
  z: () => run("undo"),
  s: onRows("snooze"),
  u: onRows("mark-unread"),
  a: () => run("review"),
  i: () => run("details"),
  c: () => (one("#comment-button") ? run("comment") : typingAhead(() => run("compose"))),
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
  if (key === "enter" && modified) {
    // While the next thread loads, the one on screen is no longer the one that is meant.
    const form = (topDialog() || !isOpening()) && one(".editor, #comment textarea", topDialog() ?? document)?.closest("form");
    return () => form && form.requestSubmit();
  }
  if (key === "enter" && target.matches(".posts .question input")) return () => repeat || isOpening() || pressReturn(target.closest(".question"));
  if (one(":popover-open") || modified || altKey) return undefined;
  const isTyping = target.matches('textarea, select, input:not([type="radio"], [type="checkbox"])');
  if (topDialog()) return key === "c" && !isTyping && one("#comment-button", topDialog()) && SHORTCUTS.c;
  if (isTyping) {
    return (key === "escape" || (key === "enter" && target.type === "search")) && (() => target.blur());
  }
  if (key in SCROLLS && openThread() && target.matches("body, .title, .thread")) return () => scrollThread(SCROLLS[key] * (shiftKey ? -1 : 1));
  // A held key must not close or answer one thread after another.
  if (repeat && !["j", "k"].includes(key)) return undefined;
  if (key === "enter") return target === document.body && openCurrent;
  return /^[1-9]$/.test(key) ? () => pressNumber(Number(key)) : SHORTCUTS[key];
}

document.addEventListener("keydown", (event) => {
  const action = !composing(event) && actionFor(event, event.key?.toLowerCase());
  if (!action) return;
  event.preventDefault();
  action();
});
