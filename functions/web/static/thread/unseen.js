// The toolbar's counts of unseen posts, and jumping to them.

import { define } from "../lib/actions.js";
import { all, one, when } from "../lib/dom.js";
import { atLatestEnd, goTo, postAt, scrollerOf } from "./position.js";
import { open } from "./thread.js";

const MOST_LISTED = 100;

// Per thread: the requests and mentions known so far, and those that came while the reader was away.
const arrivals = new WeakMap();
const button = (thread, to) => one(`[data-to="${to}"]`, thread);

function unseenOf(thread) {
  const { posts, calling, for_you: forYou } = JSON.parse(thread.dataset.unseen);
  const still = (seq) => postAt(thread, seq)?.matches(".unseen:not(.folded)") ?? true;
  return {
    "for-you": forYou.filter(still),
    unseen: [...new Set(posts)].filter((seq) => still(seq) && !forYou.includes(seq)),
    calling: calling.filter(still),
  };
}

function show(thread) {
  const seqs = unseenOf(thread);
  for (const [to, words, list] of [["for-you", "for you", "for_you"], ["unseen", "unseen", "posts"]]) {
    button(thread, to).hidden = !seqs[to].length;
    one("span", button(thread, to)).textContent = `${seqs[to].length}${JSON.parse(thread.dataset.unseen)[list].length >= MOST_LISTED ? "+" : ""} ${words}`;
  }
  const { known, missed } = arrivals.get(thread) ?? { known: seqs.calling, missed: [] };
  const now = atLatestEnd(thread) ? [] : seqs.calling.filter((seq) => missed.includes(seq) || !known.includes(seq));
  arrivals.set(thread, { known: seqs.calling, missed: now });
  button(thread, "arrival").hidden = !now.length;
}

define({
  jump({ dataset: { to } }) {
    const thread = one(".thread");
    const seqs = to === "arrival" ? arrivals.get(thread).missed.splice(0) : unseenOf(thread)[to];
    const first = all(".post[data-seq]", thread).find((post) => seqs.includes(Number(post.dataset.seq)));
    if (!first) return open(`/app/post/${thread.dataset.thread}.p${Math.min(...seqs)}`);
    goTo(first);
    show(thread);
  },
});

when("opened", (thread) => {
  show(thread);
  const offering = () => !button(thread, "arrival").hidden;
  scrollerOf(thread).addEventListener("scroll", () => offering() && show(thread), { passive: true });
});
when("seen", show);
