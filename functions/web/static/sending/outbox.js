// Every answer, decision, reply and new thread that the app has accepted, until the server has taken or refused it.
// It is in this browser's storage, so whichever page is open finishes the job.
//
// An entry has a `kind`, a request (`path`, `body`), and how it is `named` to the person. It may have a `thread`, the
// `questions` that it ends, and the `words` that it took from a `draft` and that go back there if it is not sent.

import { newRequestId } from "../lib/api.js";
import { announce, when } from "../lib/dom.js";
import { complain } from "../lib/outcome.js";
import { forget, isOnlyInThisPage, keep, kept, namesUnder, thisTab } from "../lib/storage.js";
import { Draft } from "../drafts/draft.js";
import { deliver } from "./deliver.js";

const LOOK_EVERY = 200;
const RETRY_PAUSES = [300, 1200, 3000];
// Until then its own tab may still be undoing it.
const TAKEN_OVER_AFTER = 1500;
const LATE_AFTER = 2500;

// By entry: this page's try that is under way, and how its earlier ones have failed.
const tries = new Map();
const failures = new Map();
const takenBack = new Set();
let timer;

const nameOf = (id) => `outbox/${id}`;
export const entryOf = (id) => kept(nameOf(id));
export const needsThisPage = ({ id }) => isOnlyInThisPage(nameOf(id));
export const entries = () => namesUnder("outbox").map(kept).filter(Boolean).sort((first, second) => first.at - second.at);
const waiting = () => entries().filter((entry) => !entry.refusal);
export const waitingReplies = (thread) => waiting().filter((entry) => entry.kind === "reply" && entry.thread === thread);

export const isSameQuestion = (one, other) => one.post === other.post && (one.key ?? "") === (other.key ?? "");
export const isLate = (entry) => !entry.refusal && (failures.has(entry.id) || Date.now() > entry.dueAt + LATE_AFTER);

function update(id, fields) {
  const entry = entryOf(id);
  if (entry) keep(nameOf(id), { ...entry, ...fields });
}

export function drop(id) {
  forget(nameOf(id));
  failures.delete(id);
  flush();
}

// What is held for Undo goes at once.
function hurry(isWanted) {
  for (const entry of waiting()) if (isWanted(entry) && entry.dueAt > Date.now()) update(entry.id, { dueAt: Date.now() });
}

const replaces = (entry, older) => (entry.kind === older.kind && entry.kind !== "decision" && entry.draft === older.draft)
  || entry.questions.some((question) => older.questions.some((each) => isSameQuestion(each, question)));

export function accept(given, heldFor = 0) {
  const at = given.at ?? Math.max(Date.now(), ...entries().map((each) => each.at + 1));
  const entry = { id: newRequestId(), questions: [], ...given, at, dueAt: Date.now() + heldFor, tab: thisTab };
  for (const older of entries()) if (older.refusal && replaces(entry, older)) forget(nameOf(older.id));
  if (!heldFor && entry.thread) hurry(({ thread }) => thread === entry.thread);
  keep(nameOf(entry.id), entry);
  flush();
  return entry.id;
}

// Returns the entry, unless it is too late. One that the server is not answering can be given up.
export function takeBack(id) {
  const entry = entryOf(id);
  if (!entry || (entry.tried && !entry.refusal && !isLate(entry))) return undefined;
  if (entry.words) new Draft(entry.draft).giveBack(entry.words);
  takenBack.add(id);
  drop(id);
  return entry;
}

function refuse(entry, error) {
  if (!entryOf(entry.id)) return;
  const draft = new Draft(entry.draft);
  if (entry.words) draft.giveBack(entry.words);
  // Its card may not be on the page to say so, and the reply would be refused again and again.
  const ended = error.code === "question_closed" && entry.body.answers?.[Number(error.field?.split(".")[1])];
  if (ended && entry.words) draft.moveToBody((each) => each.post_id === ended.post_id && each.key === ended.key);
  update(entry.id, { refusal: error.message, words: undefined });
  complain(`Not sent: ${entry.named}. ${error.message}`);
  announce("refused", entry);
}

async function tryOnce(entry) {
  if (!entry.tried) update(entry.id, { tried: true });
  try {
    const result = await deliver(entry, () => Boolean(entryOf(entry.id)));
    forget(nameOf(entry.id));
    if (takenBack.has(entry.id)) complain(`Too late to take back: ${entry.named} has arrived.`);
    announce("arrived", { entry, result });
    announce("acted", { movesRows: entry.kind !== "decision" });
    return { result };
  } catch (error) {
    if (!error.code) {
      const count = failures.get(entry.id)?.count ?? 0;
      failures.set(entry.id, { count: count + 1, retryAt: Date.now() + (RETRY_PAUSES[count] ?? RETRY_PAUSES.at(-1)) });
      return {};
    }
    refuse(entry, error);
    announce("acted");
    return { refusal: error };
  }
}

// Resolves to the `result` or the `refusal`, or to neither while there is no answer.
export function attempt(id) {
  const entry = entryOf(id);
  if (!tries.has(id) && entry && !entry.refusal) {
    tries.set(id, tryOnce(entry).finally(() => {
      tries.delete(id);
      flush();
    }));
  }
  return tries.get(id) ?? Promise.resolve({});
}

// Resolves to whether nothing of the thread is left waiting.
export async function sendNow(threadId) {
  const left = () => waiting().filter(({ thread }) => thread === threadId);
  hurry(({ thread }) => thread === threadId);
  for (const { id } of left()) {
    await attempt(id);
    if (left().some((each) => each.id === id)) return false;
  }
  return true;
}

const isDue = ({ id, dueAt, tab }) => Date.now() >= Math.max(dueAt + (tab === thisTab ? 0 : TAKEN_OVER_AFTER), failures.get(id)?.retryAt ?? 0);

// Within a thread, things arrive in the order that the person did them.
function flush() {
  clearTimeout(timer);
  const left = waiting();
  const isFirst = (entry) => !entry.thread || left.find(({ thread }) => thread === entry.thread) === entry;
  for (const entry of left) if (isFirst(entry) && isDue(entry)) attempt(entry.id);
  if (left.length) timer = setTimeout(flush, LOOK_EVERY);
  announce("outbox-changed");
}

const isOwn = ({ tab }) => tab === thisTab;

// A phone may end a hidden page without another word.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) hurry(isOwn);
  flush();
});
// There is no time left to wait for one answer before the next request. Nothing overtakes what cannot go now.
addEventListener("pagehide", () => {
  hurry(isOwn);
  const heldUp = new Set();
  for (const { id, thread, words } of waiting().filter(isOwn)) {
    if (!heldUp.has(thread)) attempt(id);
    if (thread && (failures.has(id) || words?.attachments?.length)) heldUp.add(thread);
  }
});
addEventListener("pageshow", flush);
when("kept-elsewhere", (name) => name.startsWith("outbox/") && flush());
