// Where the reader is in a thread.

import { all, one, scrolling } from "../lib/dom.js";

const NEAR = 48;

export const scrollerOf = (thread) => one(".scroller", thread);
export const newestFirst = (thread) => thread.dataset.order === "newest";
export const endOf = (thread, name) => one(`[data-end="${name}"]`, thread);
export const postAt = (thread, seq) => one(`.post[data-seq="${seq}"]`, thread);

export function atLatestEnd(thread) {
  const { scrollTop, scrollHeight, clientHeight } = scrollerOf(thread);
  return endOf(thread, "later").hidden && (newestFirst(thread) ? scrollTop : scrollHeight - clientHeight - scrollTop) < NEAR;
}

export function goToLatestEnd(thread) {
  const scroller = scrollerOf(thread);
  const last = all(".post.asking", thread).at(-1);
  scrolling(scroller, () => {
    scroller.scrollTop = newestFirst(thread) ? 0 : scroller.scrollHeight;
    // Allow is at the end of a request, and is reached only by passing all of it.
    if (thread.matches(".conversation") && !newestFirst(thread) && last) scroller.scrollTop += Math.min(0, last.getBoundingClientRect().top - scroller.getBoundingClientRect().top);
  });
}

// The reply box and a phone's keyboard take their room from the posts' end.
export function stayAtTheLatestEnd(thread) {
  const scroller = scrollerOf(thread);
  let height = scroller.clientHeight;
  new ResizeObserver(() => {
    const lost = height - scroller.clientHeight;
    const wasThere = scroller.scrollHeight - height - scroller.scrollTop < NEAR;
    height = scroller.clientHeight;
    if (lost > 0 && wasThere && !newestFirst(thread)) goToLatestEnd(thread);
  }).observe(scroller);
}

export function goTo(post) {
  post.scrollIntoView({ block: post.offsetHeight > post.closest(".scroller").clientHeight ? "start" : "center" });
}

export function firstInView(thread) {
  const edge = scrollerOf(thread).getBoundingClientRect().top;
  return all(".post[data-seq]", thread).find((post) => post.getBoundingClientRect().bottom > edge);
}

// Safari has no scroll anchoring of its own, so it is done here for every browser.
export function keepingPosition(thread, change) {
  const scroller = scrollerOf(thread);
  const anchor = one(".target", thread) ?? firstInView(thread);
  const before = anchor?.getBoundingClientRect().top;
  change();
  if (anchor?.isConnected) scroller.scrollTop += anchor.getBoundingClientRect().top - before;
}
