// Opening a thread beside the list, and leaving it.

import { define, run } from "../lib/actions.js";
import { beside, change, keepFilters, ofList, parameters, placeOf } from "../lib/address.js";
import { fragment } from "../lib/api.js";
import { topDialog } from "../lib/dialogs.js";
import { announce, one } from "../lib/dom.js";
import { focusCurrent, markCurrent } from "../inbox/rows.js";
import { selecting, toggle } from "../inbox/selection.js";
import { atLatestEnd, firstInView } from "./position.js";

const pane = one("#thread-pane");
let latestOpening = 0;
let openingId;

export const openThread = () => one(".thread");

export const isOpening = () => Boolean(pane?.ariaBusy);

// The history holds the list, and above it each thread that the person followed a link to.
const depth = () => history.state?.depth ?? 0;
let goingBack;

function remember(path, isAStep) {
  if (isAStep) history.pushState({ depth: openThread() && !depth() ? 0 : depth() + 1 }, "", beside(path));
  else history.replaceState(history.state, "", beside(path));
}

export async function open(path, { step = true, remembered = false } = {}) {
  if (!pane) return location.assign(path);
  const { threadId, around } = placeOf(path);
  const thisOpening = ++latestOpening;
  markCurrent({ thread: threadId, id: around });
  pane.ariaBusy = "true";
  openingId = threadId;
  announce("opening");
  const loading = fragment(`/app/fragments/threads/${threadId}`, { around, posts: parameters().posts });
  loading.catch(() => thisOpening === latestOpening && openThread() && markCurrent(openThread().dataset));
  const fresh = await loading.catch((error) => {
    if (thisOpening === latestOpening) pane.ariaBusy = null;
    throw error;
  });
  await goingBack?.promise;
  if (thisOpening !== latestOpening) return;
  if (!remembered) remember(path, step && openThread()?.dataset.thread !== threadId);
  const hadFocus = pane.contains(document.activeElement);
  pane.ariaBusy = null;
  pane.replaceChildren(fresh);
  // On a phone the list is gone now, and focus would be lost with it.
  if (hadFocus || !one(".list-pane").offsetParent) openThread().focus();
  announce("opened", openThread());
}

export function leave({ remembered = false } = {}) {
  latestOpening++;
  if (pane) pane.ariaBusy = null;
  if (!openThread()) return;
  const steps = remembered ? 0 : depth();
  if (!remembered) history.replaceState(history.state, "", ofList());
  if (steps) {
    goingBack = Promise.withResolvers();
    history.go(-steps);
  }
  pane.replaceChildren();
  announce("left");
  focusCurrent();
}

export const leaveIfAmong = (threadIds) => threadIds.includes(isOpening() ? openingId : openThread()?.dataset.thread) && leave();

define({
  open(link) {
    const row = link.closest(".row");
    if (row && selecting()) return toggle(row);
    // Back leads to the list, not through every row that was passed.
    return open(link.pathname, { step: !(row && openThread()) });
  },
  leave: () => leave(),
  async "filter-posts"(form) {
    const { posts, calling } = form.elements;
    if (posts.value === openThread().dataset.order) return;
    change({ posts: posts.value !== openThread().dataset.usualOrder && posts.value });
    const place = !atLatestEnd(openThread()) && firstInView(openThread());
    await open(place ? `/app/post/${place.dataset.post}` : `/app/threads/${openThread().dataset.thread}`);
    one(".linked")?.classList.remove("linked");
    one("#post-filters").elements.calling.checked = calling.checked;
  },
  "follow-history": () => (placeOf(location.pathname) ? open(location.pathname, { remembered: true }) : leave({ remembered: true })),
});

addEventListener("popstate", () => {
  if (!pane) return;
  keepFilters();
  if (goingBack) {
    goingBack.resolve();
    goingBack = undefined;
    return;
  }
  // A view with a step of its own in the history deals with it.
  const step = { isTaken: false };
  announce("history-moved", step);
  if (step.isTaken) return;
  topDialog()?.close();
  run("follow-history");
});
