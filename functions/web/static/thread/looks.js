// Tells the server how far the person has looked in a thread, which takes the bold off its row.

import { post } from "../lib/api.js";
import { announce, when } from "../lib/dom.js";
import { atLatestEnd, scrollerOf } from "./position.js";
import { newest } from "./posts.js";
import { rowOf } from "../inbox/rows.js";
import { openThread } from "./thread.js";

const looked = new WeakMap();

async function look(thread) {
  if (document.hidden || !thread?.isConnected) return;
  const through = newest(thread);
  // A post that arrives while the person reads elsewhere in the thread has not been displayed.
  if (looked.has(thread) && (through <= looked.get(thread) || !atLatestEnd(thread))) return;
  looked.set(thread, through);
  if (through >= Number(thread.dataset.posts)) rowOf(thread.dataset.thread)?.classList.remove("unread");
  try {
    await post(`/api/inbox/threads/${thread.dataset.thread}/seen`, { through_seq: through });
    announce("acted");
  } catch {
    looked.delete(thread);
  }
}

when("opened", (thread) => {
  look(thread);
  scrollerOf(thread).addEventListener("scroll", () => look(thread), { passive: true });
});
when("posts-shown", look);
document.addEventListener("visibilitychange", () => look(openThread()));
