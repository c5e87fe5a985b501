// Opening a thread's changes, keeping them current, and remembering how far they have been read.

import { define, run } from "../lib/actions.js";
import { fragment } from "../lib/api.js";
import { showRendered, topDialog } from "../lib/dialogs.js";
import { all, announce, one, part, when } from "../lib/dom.js";
import { swapLiveParts } from "../lib/in-place.js";
import { keep, kept } from "../lib/storage.js";
import { openThread } from "../thread/thread.js";

export const shownChanges = () => one("#changes[open] > .stack");
const address = (threadId) => `/app/fragments/threads/${threadId}/changes`;
const readingOf = ({ dataset }) => ({ viewed: {}, ...kept(`changes/${dataset.threadId}`) });
const remember = (view, more) => keep(`changes/${view.dataset.threadId}`, { ...readingOf(view), ...more });
const topOf = (file) => file.getBoundingClientRect().top;
let leaving = false;
let followsOwnErrand = false;
let latestLook = 0;

// What an Undo or a Redo leads to is shown at once. Any other new version waits for a tap.
export const expectNewerChanges = () => (followsOwnErrand = true);

function rememberPlace(view) {
  const file = all(".diff-file", view).findLast((each) => topOf(each) <= 0);
  remember(view, { place: file && { path: file.dataset.path, top: topOf(file) } });
}

function restoreReading(view) {
  const { viewed, place } = readingOf(view);
  for (const file of all(".diff-file", view)) {
    const seen = Object.hasOwn(viewed, file.dataset.path) && viewed[file.dataset.path];
    one(".file-actions input", file).checked = seen === file.dataset.version;
    part("since", file).hidden = !seen || seen === file.dataset.version;
    if (seen === file.dataset.version) file.open = false;
  }
  const file = all(".diff-file", view).find(({ dataset }) => dataset.path === place?.path);
  if (file) view.parentElement.scrollTop += topOf(file) - (file.open ? place.top : 0);
}

async function draw(threadId) {
  const dialog = await showRendered(address(threadId));
  if (openThread()?.dataset.thread !== threadId) return dialog.close();
  const view = shownChanges();
  view.append(one("#changes-actions", view));
  restoreReading(view);
  dialog.addEventListener("scroll", () => dialog.open && rememberPlace(view), { passive: true });
  // It has a step of its own in the history, so that Back closes it and nothing else.
  if (!history.state?.changes) history.pushState({ ...history.state, changes: true }, "");
  dialog.addEventListener("close", () => {
    leaving = Boolean(history.state?.changes);
    if (leaving) history.back();
  });
  return refresh();
}

export async function refresh() {
  const [view, look] = [shownChanges(), ++latestLook];
  const fresh = view && (await fragment(`${address(view.dataset.threadId)}/state`));
  if (!view?.isConnected || look !== latestLook) return;
  swapLiveParts(fresh);
  one("#changes-menu:popover-open:not(.placed)")?.hidePopover();
  const { revision, busy } = one("#changes-state", view).dataset;
  view.toggleAttribute("data-outdated", revision !== view.dataset.shown);
  if (busy || !followsOwnErrand) return;
  followsOwnErrand = false;
  if (revision !== view.dataset.shown) await draw(view.dataset.threadId);
}

// Resolves once the history is back at the thread.
export function closeChanges() {
  const back = history.state?.changes && new Promise((resolve) => when("changes-left", resolve));
  one("#changes")?.close();
  return back;
}

define({
  "open-changes": () => draw(openThread().dataset.thread),
  "show-newer-changes": () => draw(shownChanges().dataset.threadId),
  "mark-viewed"(box) {
    const [view, file] = [shownChanges(), box.closest(".diff-file")];
    remember(view, { viewed: { ...readingOf(view).viewed, [file.dataset.path]: box.checked ? file.dataset.version : undefined } });
    part("since", file).hidden = true;
    if (!box.checked) return;
    file.open = false;
    file.scrollIntoView({ block: "nearest" });
  },
});

when("history-moved", (step) => {
  if (!leaving && !shownChanges()) return;
  step.isTaken = true;
  if (leaving || topDialog().id === "changes") one("#changes")?.close();
  else {
    topDialog().close();
    history.pushState({ ...history.state, changes: true }, "");
  }
  leaving = false;
  announce("changes-left");
});

when("changed", ({ includes }) => shownChanges() && includes(shownChanges().dataset.threadId) && refresh().catch(() => announce("refresh-failed")));
// After a reload, the step in the history is still there.
when("opened", () => history.state?.changes && !shownChanges() && run("open-changes"));
