// Putting rows off: snooze, mark unread, and marking a topic read without opening it.

import { define } from "../lib/actions.js";
import { tab } from "../lib/address.js";
import { command } from "../lib/api.js";
import { show } from "../lib/dialogs.js";
import { announce, one } from "../lib/dom.js";
import { report } from "../lib/outcome.js";
import { putBack, rowOf, takeOut } from "./rows.js";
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
      rollBack(ids.slice(index));
      throw error;
    } finally {
      announce("acted", { movesRows: true });
    }
  }
}

function snooze(ids, until) {
  if (tab === "inbox") takeOut(ids);
  return forEachThread(ids, (id) => command(`/api/inbox/threads/${id}/snooze`, { until }), putBack);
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
    const ids = snoozing;
    const sending = snooze(ids, until);
    const withdrawUndo = offerUndo(async () => {
      await sending;
      putBack(ids);
      await forEachThread(ids, (id) => command(`/api/inbox/threads/${id}/snooze`, { undo: true }), takeOut);
      report("Woken.");
    });
    sending.catch(withdrawUndo);
    await sending;
    report(`Snoozed until ${long(until)}.`, { undoable: true });
  },
  wake: (button) => snooze(targets(button), null),
  "mark-unread"(element) {
    const ids = targets(element);
    const read = ids.filter((id) => !rowOf(id)?.matches(".unread"));
    const rollBack = (left) => showUnread(left.filter((id) => read.includes(id)), false);
    showUnread(ids, true);
    if (ids.length) noUndo("To take back Mark unread, open the thread.");
    return forEachThread(ids, (id) => command(`/api/inbox/threads/${id}/unread`), rollBack);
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
