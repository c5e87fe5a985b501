// Keeping the open thread's posts whole and current, and loading more at either end.

import { define } from "../lib/actions.js";
import { fragment } from "../lib/api.js";
import { all, announce, one, when } from "../lib/dom.js";
import { swapLiveParts, updateInPlace } from "../lib/in-place.js";
import { loadMore, watchMore } from "../lib/show-more.js";
import { atLatestEnd, endOf, goTo, goToLatestEnd, keepingPosition, newestFirst, postAt, stayAtTheLatestEnd } from "./position.js";
import { placeRounds } from "./rounds.js";
import { isOpening, leaveIfAmong, openThread } from "./thread.js";

const PAGE = 30;
const MOST_AT_ONCE = 100;

const postsOf = (root) => all(".post[data-seq]", root);
const seqs = (thread) => postsOf(thread).map((post) => Number(post.dataset.seq));
export const newest = (thread) => Math.max(0, ...seqs(thread));
const oldest = (thread) => Math.min(newest(thread), ...seqs(thread));
const load = (thread, range) => fragment(`/app/fragments/threads/${thread.dataset.thread}`, range);

// One load at a time, so that an older answer never lands on a newer one.
const queues = new WeakMap();
export function inTurn(thread, work) {
  const turn = (queues.get(thread) ?? Promise.resolve()).then(() => thread.isConnected && work());
  queues.set(thread, turn.catch(() => {}));
  return turn;
}

function place(thread, arrived) {
  const same = postAt(thread, arrived.dataset.seq);
  if (same?.dataset.state === arrived.dataset.state) return same.classList.toggle("unseen", arrived.matches(".unseen"));
  arrived.classList.toggle("linked", Boolean(same?.matches(".linked")));
  if (same) return updateInPlace(same, arrived);
  const next = postsOf(thread).find((post) => Number(post.dataset.seq) < Number(arrived.dataset.seq) === newestFirst(thread));
  one(".posts", thread).insertBefore(arrived, next ?? null);
}

// Whoever was at the latest end stays there, and anybody else stays where they were reading.
export function showing(thread, fresh, change = () => {}) {
  const [following, before] = [atLatestEnd(thread), newest(thread)];
  keepingPosition(thread, () => {
    swapLiveParts(fresh);
    change();
    placeRounds(thread, fresh);
  });
  // A card that the person is answering stays where it is, and a notice offers what has come.
  const isAnswering = one(".target:enabled:is(:focus-within, :has(:checked), :hover)", thread);
  if (following && !isAnswering && (newestFirst(thread) || newest(thread) > before || thread.matches(".conversation"))) goToLatestEnd(thread);
}

function merge(thread, fresh) {
  if (!thread.isConnected) return;
  const { posts, unseen } = one(".thread", fresh).dataset;
  Object.assign(thread.dataset, { posts, unseen });
  announce("posts-arriving");
  showing(thread, fresh, () => {
    for (const arrived of postsOf(fresh)) place(thread, arrived);
    showEnds(thread);
  });
  announce("posts-shown", thread);
}

function showEnds(thread) {
  endOf(thread, "earlier").hidden = oldest(thread) <= 1;
  endOf(thread, "later").hidden = newest(thread) >= Number(thread.dataset.posts);
  const elsewhere = all("[data-waiting]", thread).find((link) => !one(`.post[data-post="${link.dataset.waiting}"]`, thread));
  for (const link of all("[data-waiting]", thread)) link.hidden = link !== elsewhere;
}

export const refreshPosts = (thread) =>
  inTurn(thread, async () => {
    const hasLatest = endOf(thread, "later").hidden;
    const last = () => (hasLatest ? Number(thread.dataset.posts) : newest(thread));
    let from = oldest(thread);
    do {
      merge(thread, await load(thread, { posts: "oldest", from, through: !hasLatest && last(), limit: MOST_AT_ONCE }));
      from = (from || 1) + MOST_AT_ONCE;
    } while (thread.isConnected && from <= last());
  });

define({
  "more-posts"(button) {
    const thread = button.closest(".thread");
    const range = () => (button.dataset.end === "earlier" ? { posts: "newest", through: oldest(thread) - 1 } : { posts: "oldest", from: newest(thread) + 1 });
    return loadMore(button, () => inTurn(thread, async () => button.hidden || merge(thread, await load(thread, { ...range(), limit: PAGE }))));
  },
});

when("opened", (thread) => {
  showEnds(thread);
  placeRounds(thread);
  if (one(".linked", thread)) goTo(one(".linked", thread));
  else if (thread.matches(".conversation")) goToLatestEnd(thread);
  if (thread.matches(".conversation")) stayAtTheLatestEnd(thread);
  watchMore(thread);
});

async function follow(changes) {
  const thread = openThread();
  if (!thread || !changes.some(({ includes }) => includes(thread.dataset.thread))) return;
  try {
    await refreshPosts(thread);
  } catch (error) {
    if (error.code === "not_found") leaveIfAmong([thread.dataset.thread]);
    else announce("refresh-failed");
  }
}

// A thread that is on its way may have been drawn before these.
const whileOpening = [];
when("changed", (change) => {
  if (isOpening()) whileOpening.push(change);
  follow([change]);
});
when("opened", () => follow(whileOpening.splice(0)));
