// Closing threads, Undo, and saying why not.

import { define } from "../lib/actions.js";
import { parameters, tab } from "../lib/address.js";
import { command } from "../lib/api.js";
import { announce, counted, one, quoted } from "../lib/dom.js";
import { report } from "../lib/outcome.js";
import { sendNow } from "../sending/outbox.js";
import { changeOpenThread } from "../thread/work.js";
import { putBack, rowOf, takeOut, titleOf } from "./rows.js";
import { stopSelecting, targets } from "./selection.js";
import { leaveIfAmong } from "../thread/thread.js";
import { offerUndo } from "../lib/undo.js";

const BATCH = 100;
const UNDO_SECONDS = 10;
const MOST_NAMED = 3;
const AGENT_HAS_GONE = "An agent that was waiting there has been told of the close and has gone, so an answer may not reach it.";
const REASONS = {
  not_found: "it is no longer there",
  forbidden: "you can only read it",
  not_root: "it is part of another thread",
  archived: "it is archived",
  already_closed: "it is already closed",
  running: "an agent is working on it",
  queued: "its input is waiting for an agent",
  active_child: "work delegated from it is still going on",
  open_request: "a question in it waits for someone else",
  unsent: "what you wrote there has not arrived yet",
  changed: "it has changed meanwhile",
  stale_receipt: "it has changed since it was closed",
};

// What earlier batches did is in `results` even if a later one fails.
async function inBatches(path, name, items, results, more) {
  for (let start = 0; start < items.length; start += BATCH) {
    results.push(...(await command(path, { [name]: items.slice(start, start + BATCH), ...more })).results);
  }
}

const named = (results, titles) => (results.length > MOST_NAMED ? counted(results.length, "thread") : results.map((each) => quoted(titles.get(each.thread_id))).join(", "));

function reasons(verb, refused, titles) {
  return [...new Set(refused.map((each) => each.reason))].map((reason) => {
    const these = refused.filter((each) => each.reason === reason);
    return `Not ${verb} ${named(these, titles)}: ${REASONS[reason] ?? reason}.`;
  });
}

const isAsking = (id) => (rowOf(id)?.matches("[data-asks]") && !one("[data-answered]", rowOf(id))) || one(`.thread[data-thread="${CSS.escape(id)}"] .question:enabled:not([data-answered])`);

// An answer that came after the close would reopen the thread.
async function closeOnceSent(ids, results) {
  const isClear = await Promise.all(ids.map(sendNow));
  results.push(...ids.filter((id, index) => !isClear[index]).map((id) => ({ thread_id: id, reason: "unsent" })));
  await inBatches("/api/threads/close", "thread_ids", ids.filter((id, index) => isClear[index]), results, { undo_seconds: UNDO_SECONDS });
}

async function close(element) {
  const ids = targets(element);
  if (!ids.length) return;
  const titles = new Map(ids.map((id) => [id, titleOf(id)]));
  const asking = new Set(ids.filter(isAsking));
  leaveIfAmong(ids);
  if (tab !== "search" && !parameters().view) takeOut(ids);
  stopSelecting();

  const results = [];
  const [closing, at] = [closeOnceSent(ids, results), Date.now()];
  const closures = () => results.filter((each) => each.receipt).map(({ thread_id, receipt }) => ({ thread_id, ...receipt }));
  // Offered at once, so that Z straight after E undoes it.
  const withdrawUndo = offerUndo(async () => undo({ closed: await closing.then(closures, closures), titles, asking, at }));
  // In the inbox, a thread that somebody else closed only loses its row.
  const gone = (each) => each.receipt || (tab === "inbox" && each.reason === "already_closed");
  try {
    await closing;
  } finally {
    if (!closures().length) withdrawUndo();
    putBack(ids.filter((id) => !results.some((each) => each.thread_id === id && gone(each))));
    announce("acted", { movesRows: true });
  }
  const done = results.filter(gone);
  const lines = [
    done.length && (ids.length > 1 ? `Closed ${done.length} of ${ids.length}.` : `Closed ${named(done, titles)}.`),
    done.some((each) => asking.has(each.thread_id)) && "A question was left unanswered.",
    ...reasons("closed", results.filter((each) => !gone(each)), titles),
  ];
  report(lines.filter(Boolean).join(" "), { undoable: closures().length > 0 });
}

async function undo(last) {
  if (!last.closed.length) return report("That was not closed, so there is nothing to undo.");
  const ids = last.closed.map((each) => each.thread_id);
  const results = [];
  putBack(ids);
  try {
    await inBatches("/api/threads/undo-close", "closures", last.closed, results);
  } catch (error) {
    takeOut(ids);
    throw error;
  }
  const refused = results.filter((each) => each.reason);
  const restored = results.length - refused.length;
  const summary = ids.length > 1 ? `Restored ${restored} of ${ids.length}.` : `Restored ${named(results, last.titles)}.`;
  // An agent that waits hears of a close once the time for Undo has passed.
  const wasHeard = Date.now() - last.at > UNDO_SECONDS * 1000 && results.some((each) => !each.reason && last.asking.has(each.thread_id));
  report([restored && summary, wasHeard && AGENT_HAS_GONE, ...reasons("undone", refused, last.titles)].filter(Boolean).join(" "));
  announce("acted", { movesRows: true });
}

async function restore(button) {
  const [id] = targets(button);
  await changeOpenThread("restore");
  if (isAsking(id)) report("Restored. An agent that was waiting here may have gone when it was closed.");
}

define({ close, restore });
