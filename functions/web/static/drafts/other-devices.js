// Keeping a reply's words, picks and comments in step with the server's copy, which the person's other devices see.

import { post, query } from "../lib/api.js";
import { announce, when } from "../lib/dom.js";
import { forget, keep, kept, namesUnder } from "../lib/storage.js";
import { waitingReplies } from "../sending/outbox.js";
import { replyDraft } from "./draft.js";
import { isSame, joined, merge } from "./merge-drafts.js";

const SAVE_AFTER = 400;
const RETRY_AFTER = 3000;
const A_DAY = 86_400_000;
const EMPTY = { body: "", answers: [], comments: [] };
const timers = new Map();
const turns = new Map();

const pathOf = (thread) => `/api/inbox/threads/${thread}/draft`;
const threadOf = (draftName) => draftName.match(/^draft\/(.+)/)?.[1];

// The server's draft as last heard of, and a save whose answer has not come.
// It is kept apart from the words, so that a tab which notes it cannot overwrite what another is typing.
const known = (thread) => kept(`saved/${thread}`) ?? { base: { ...EMPTY, version: 0 } };
const note = (thread, fields) => keep(`saved/${thread}`, { ...known(thread), ...fields, at: Date.now() });
const say = (thread, state) => announce("draft-state", { thread, state });

export const savedVersion = (thread) => known(thread).base.version;

// One request at a time for each thread, so that a save cannot overtake a newer one.
function inTurn(thread, work) {
  turns.set(thread, (turns.get(thread) ?? Promise.resolve()).then(work));
}

function saveLater(thread, milliseconds) {
  clearTimeout(timers.get(thread));
  const due = () => {
    timers.delete(thread);
    inTurn(thread, () => save(thread));
  };
  timers.set(thread, setTimeout(due, milliseconds));
}

function bringTogether(thread, { draft, set_aside: setAside, version }) {
  const { base, saving } = known(thread);
  const { body, answers, comments } = { ...EMPTY, ...(draft ?? setAside) };
  const [theirs, mine] = [{ body, answers, comments, version }, replyDraft(thread).content];
  const merged = merge(saving && isSame(saving, theirs) ? theirs : base, mine, theirs);
  merged.other = joined(mine.other === base.body && base.body !== body ? "" : mine.other, merged.other);
  if (!isSame(merged, mine) || merged.other !== mine.other) replyDraft(thread).change(merged);
  note(thread, { base: theirs, saving: undefined });
  if (merged.other) say(thread, "Draft kept in this browser");
}

// Takes what `get_draft` returns.
export function heardFromServer(thread, found) {
  if (found.version > savedVersion(thread)) bringTogether(thread, found);
  // Not at once: if another tab is being typed in, that one saves.
  if (!timers.has(thread)) saveLater(thread, RETRY_AFTER);
}

export const refreshDraft = (thread) => inTurn(thread, () => query(pathOf(thread)).then((found) => heardFromServer(thread, found), () => {}));

async function save(thread) {
  const { base, saving } = known(thread);
  const { body, answers, comments, other } = replyDraft(thread).content;
  const mine = { body, answers, comments };
  // A reply on its way empties the server's copy when it arrives. And while there are two versions, that is the other.
  if (waitingReplies(thread).length || other || (!saving && isSame(mine, base))) return;
  try {
    if (saving) {
      // The last save may have arrived without an answer, or have met another device's.
      bringTogether(thread, await query(pathOf(thread)));
      saveLater(thread, 0);
      return;
    }
    note(thread, { saving: mine });
    const { version } = await post(pathOf(thread), { ...mine, expected_version: base.version });
    if (version > savedVersion(thread)) note(thread, { base: { ...mine, version }, saving: undefined });
    say(thread, isSame(replyDraft(thread).content, EMPTY) ? "" : "Draft saved");
  } catch (error) {
    if (error.code === "version_conflict") return saveLater(thread, 0);
    say(thread, error.code ? error.message : "Draft kept in this browser");
    if (error.code) note(thread, { saving: undefined });
    else saveLater(thread, RETRY_AFTER);
  }
}

when("draft-changed", ({ name, fields }) => threadOf(name) && saveLater(threadOf(name), "body" in fields || "comments" in fields ? SAVE_AFTER : 0));
when("kept-elsewhere", (name) => timers.has(threadOf(name)) && saveLater(threadOf(name), RETRY_AFTER));
when("arrived", ({ entry: { kind, thread } }) => {
  if (kind !== "reply") return;
  // The same words, typed again, are a new draft and not the one that has just been sent.
  const { base } = known(thread);
  if (base.body && base.body === replyDraft(thread).content.body) note(thread, { base: { ...base, body: "" } });
  refreshDraft(thread);
  saveLater(thread, SAVE_AFTER);
});

for (const name of namesUnder("saved")) {
  const { base, saving, at } = kept(name);
  if (!saving && isSame(base, EMPTY) && Date.now() - at > A_DAY) forget(name);
}
