// Marks a post, or an event in Details, seen once it has been in view for two seconds.

import { define } from "../lib/actions.js";
import { command } from "../lib/api.js";
import { topDialog } from "../lib/dialogs.js";
import { all, announce, mostlyShown, when } from "../lib/dom.js";
import { openThread } from "./thread.js";

const SEEN_AFTER = 2000;
const CHECK_EVERY = 100;
const BATCH = 50;

const saved = new Set();
const saving = new Set();
let inViewSince = new Map();

// A folded post is never in view, and its round's line stands for it.
const isShown = (element) => element.matches(".folded") || mostlyShown(element, element.closest(".scroller, dialog"));
const inView = (element) => !document.hidden && (element.closest("dialog") ?? undefined) === topDialog() && isShown(element);

const unseen = () => all(".unseen[data-activity]");

// A fragment that was read before the mark was saved would bring the dot back.
function showSaved() {
  for (const element of unseen()) if (saved.has(element.dataset.activity)) element.classList.remove("unseen", "reading");
  if (openThread()) announce("seen", openThread());
}

async function markSeen(elements) {
  const path = `/api/threads/${openThread().dataset.thread}/seen`;
  const ids = elements.map((element) => element.dataset.activity);
  for (const id of ids) saving.add(id);
  try {
    for (let start = 0; start < ids.length; start += BATCH) {
      const batch = ids.slice(start, start + BATCH);
      await command(path, { activity_ids: batch });
      for (const id of batch) saved.add(id);
    }
  } finally {
    for (const id of ids) saving.delete(id);
    showSaved();
    announce("acted");
  }
}

function check() {
  const now = performance.now();
  const [before, due] = [inViewSince, []];
  inViewSince = new Map();
  for (const element of openThread() ? unseen() : []) {
    if (saving.has(element.dataset.activity)) continue;
    const reading = inView(element);
    element.classList.toggle("reading", reading);
    if (!reading) continue;
    const since = before.get(element) ?? now;
    if (now - since >= SEEN_AFTER) due.push(element);
    else inViewSince.set(element, since);
  }
  // After a failure the posts are still unseen, so their two seconds start again.
  if (due.length) markSeen(due).catch(() => {});
}

define({
  "mark-read": (button) => markSeen([button.closest(".post")]),
  "mark-loaded-read": () => markSeen(all(".post.unseen.calling", openThread())),
});

setInterval(check, CHECK_EVERY);
document.addEventListener("visibilitychange", check);
when("posts-shown", showSaved);
