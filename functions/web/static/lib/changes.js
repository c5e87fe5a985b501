// Follows the change feed while the tab is visible, and announces what changed.

import { query } from "./api.js";
import { announce, one, when } from "./dom.js";

const EVERY = 1500;
// After the person acts, the projector needs a moment. These polls catch it as soon as it is done.
const AFTER_ACTING = [60, 150, 300, 600];

let cursor = document.body.dataset.cursor;
let soon = [];
let timer;
let polling = false;
let behind = false;

async function poll() {
  clearTimeout(timer);
  if (polling || document.hidden) return;
  polling = true;
  try {
    const changes = await query("/api/changes", { cursor });
    cursor = changes.cursor;
    if (changes.next_cursor) soon.unshift(0);
    const everything = changes.reset || behind;
    behind = false;
    if (everything || changes.items.length) {
      announce("changed", { includes: (id) => everything || changes.items.some((item) => item.thread_id === id) });
    }
  } catch {
    behind = true;
  }
  one("#offline").hidden = !behind;
  polling = false;
  timer = setTimeout(poll, soon.shift() ?? EVERY);
}

when("acted", () => {
  soon = [...AFTER_ACTING];
  poll();
});
when("refresh-failed", () => (behind = true));
document.addEventListener("visibilitychange", poll);
addEventListener("online", poll);
timer = setTimeout(poll, EVERY);
