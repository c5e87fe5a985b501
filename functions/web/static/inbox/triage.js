// Putting rows off: snooze, mark unread, and marking a topic read without opening it.

import { define } from "../lib/actions.js";
import { parameters, tab } from "../lib/address.js";
import { command } from "../lib/api.js";
import { show } from "../lib/dialogs.js";
import { announce, counted, one, when } from "../lib/dom.js";
import { report } from "../lib/outcome.js";
import { putBack, rowOf, takeOut, titleOf } from "./rows.js";
import { stopSelecting, targets } from "./selection.js";
import { leaveIfAmong } from "../thread/thread.js";
import { long, onClock, whenClockShows } from "../lib/times.js";
import { noUndo, offerUndo } from "../lib/undo.js";

const MORNING = 9;
const DAY_STARTS_AT = 5;
let snoozing = [];

// Whoever is still up at two has not reached tomorrow yet.
const today = () => new Date(onClock(new Date()).getTime() - DAY_STARTS_AT * 3_600_000);

function morningIn(days) {
  const wall = today();
  wall.setUTCDate(wall.getUTCDate() + days);
  wall.setUTCHours(MORNING, 0, 0, 0);
  return whenClockShows(wall);
}

const UNTIL = {
  hours: () => new Date(Date.now() + 3 * 3_600_000),
  tomorrow: () => morningIn(1),
  monday: () => morningIn((8 - today().getUTCDay()) % 7 || 7),
};

async function forEachThread(ids, send, rollBack) {
  leaveIfAmong(ids);
  stopSelecting();
  for (const [index, id] of ids.entries()) {
    try {
      await send(id);
    } catch (error) {
      rollBack?.(ids.slice(index));
      throw error;
    } finally {
      announce("acted", { movesRows: true });
    }
  }
}

// A thread that is open need not have a row.
function nameOf(ids) {
  const title = ids.length === 1 && (titleOf(ids[0]) ?? one(`.thread[data-thread="${CSS.escape(ids[0])}"] h2`)?.textContent);
  return title ? `“${title}”` : counted(ids.length, "thread");
}

// The inbox lists either the snoozed rows or the others. A row that is taken out of one belongs in the other at once.
const listsSnoozed = () => parameters().order === "snoozed";
const takenOut = new Map();

function showSnoozed(ids, snoozed) {
  if (tab !== "inbox") return;
  const belongs = snoozed === listsSnoozed();
  for (const id of ids) {
    if (belongs) takenOut.delete(id);
    else takenOut.set(id, snoozed);
  }
  (belongs ? putBack : takeOut)(ids);
}

when("rows-shown", () => {
  for (const [id, snoozed] of takenOut) if (snoozed === listsSnoozed()) showSnoozed([id], snoozed);
});

const sendSnooze = (id, body) => command(`/api/inbox/threads/${id}/snooze`, body);

// Returns, by thread, until when it was snoozed before.
async function snooze(ids, until) {
  const earlier = new Map();
  showSnoozed(ids, Boolean(until));
  await forEachThread(ids, async (id) => earlier.set(id, (await sendSnooze(id, { until })).earlier_until), putBack);
  return earlier;
}

async function undoSnooze(earlier, name) {
  const times = new Set();
  await forEachThread([...earlier.keys()], async (id) => {
    const { until } = await sendSnooze(id, { undo: true, until: earlier.get(id) });
    showSnoozed([id], Boolean(until));
    times.add(until);
  });
  const [until] = times;
  if (times.size > 1) report(`Took back the snooze of ${name}.`);
  else report(until ? `Snoozed ${name} until ${long(new Date(until))}, as before.` : `Woke ${name}.`);
}

function showUnread(ids, unread) {
  for (const id of ids) rowOf(id)?.classList.toggle("unread", unread);
}

define({
  snooze(element) {
    snoozing = targets(element);
    if (snoozing.length) show(one("#snooze"));
  },
  async "snooze-until"(control) {
    const until = control.elements ? whenClockShows(new Date(`${control.elements.until.value}Z`)) : UNTIL[control.value]();
    one("#snooze").close();
    const name = nameOf(snoozing);
    const sending = snooze(snoozing, until);
    sending.catch(offerUndo(async () => undoSnooze(await sending, name)));
    await sending;
    report(`Snoozed ${name} until ${long(until)}.`, { undoable: true });
  },
  async wake(button) {
    const ids = targets(button);
    const name = nameOf(ids);
    noUndo(`To take back Wake now, snooze ${name} again.`);
    await snooze(ids, null);
    report(`Woke ${name}.`);
  },
  async "mark-unread"(element) {
    const ids = targets(element);
    if (!ids.length) return;
    const name = nameOf(ids);
    const read = ids.filter((id) => !rowOf(id)?.matches(".unread"));
    const rollBack = (left) => showUnread(left.filter((id) => read.includes(id)), false);
    showUnread(ids, true);
    noUndo(`To take back Mark unread, open ${name}.`);
    await forEachThread(ids, (id) => command(`/api/inbox/threads/${id}/unread`), rollBack);
    report(`Marked ${name} unread.`);
  },
  async "mark-topic-read"(button) {
    const [id] = targets(button);
    showUnread([id], false);
    try {
      await command(`/api/threads/${id}/seen`, { activity_ids: [button.value] });
    } catch (error) {
      showUnread([id], true);
      throw error;
    }
    announce("acted");
  },
});
