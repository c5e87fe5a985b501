// Opening a thread beside the list, and leaving it.

import { define, run } from "../lib/actions.js";
import { beside, change, keepFilters, ofList, parameters, placeOf } from "../lib/address.js";
import { fragment } from "../lib/api.js";
import { topDialog } from "../lib/dialogs.js";
import { announce, one } from "../lib/dom.js";
import { focusCurrent, markCurrent } from "../inbox/rows.js";
import { selecting, toggle } from "../inbox/selection.js";

const pane = one("#thread-pane");
let latestOpening = 0;
let openingId;

export const openThread = () => one(".thread");

export const isOpening = () => Boolean(pane?.ariaBusy);

export async function open(path, { remember = "pushState" } = {}) {
  if (!pane) return location.assign(path);
  const { threadId, around } = placeOf(path);
  const thisOpening = ++latestOpening;
  markCurrent({ thread: threadId, id: around });
  pane.ariaBusy = "true";
  openingId = threadId;
  const loading = fragment(`/app/fragments/threads/${threadId}`, { around, posts: parameters().posts });
  loading.catch(() => thisOpening === latestOpening && openThread() && markCurrent(openThread().dataset));
  const fresh = await loading.finally(() => thisOpening === latestOpening && (pane.ariaBusy = null));
  if (thisOpening !== latestOpening) return;
  if (remember) history[remember](null, "", beside(path));
  const hadFocus = pane.contains(document.activeElement);
  pane.replaceChildren(fresh);
  // On a phone the list is gone now, and focus would be lost with it.
  if (hadFocus || !one(".list-pane").offsetParent) openThread().focus();
  announce("opened", openThread());
}

export function leave({ remember = true } = {}) {
  latestOpening++;
  if (pane) pane.ariaBusy = null;
  if (!openThread()) return;
  if (remember) history.replaceState(null, "", ofList());
  pane.replaceChildren();
  focusCurrent();
}

export const leaveIfAmong = (threadIds) => threadIds.includes(isOpening() ? openingId : openThread()?.dataset.thread) && leave();

define({
  open(link) {
    const row = link.closest(".row");
    if (row && selecting()) return toggle(row);
    // Back leads to the list, not through every row that was passed.
    return open(link.pathname, { remember: row && openThread() ? "replaceState" : "pushState" });
  },
  leave: () => leave(),
  async "filter-posts"(form) {
    const { posts, calling } = form.elements;
    if (posts.value === openThread().dataset.order) return;
    change({ posts: posts.value === "oldest" && "oldest" });
    await open(`/app/threads/${openThread().dataset.thread}`, { remember: "replaceState" });
    one("#post-filters").elements.calling.checked = calling.checked;
  },
  "follow-history": () => (placeOf(location.pathname) ? open(location.pathname, { remember: false }) : leave({ remember: false })),
});

addEventListener("popstate", () => {
  if (!pane) return;
  topDialog()?.close();
  keepFilters();
  run("follow-history");
});
