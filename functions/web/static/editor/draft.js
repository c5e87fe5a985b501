// A thread's unsent reply. The server keeps its words and picks; this browser keeps the rest, and all of it until then.

import { newRequestId, post } from "../lib/api.js";
import { forget, keep, kept } from "../lib/storage.js";

const SAVE_AFTER = 400;
const RETRY_AFTER = 3000;
const BLANK = { body: "", answers: [], mentions: [], attachments: [], requestId: undefined, uncertain: false, unsaved: false };
const drafts = new Map();

export class Draft {
  #threadId;
  #timer;
  #touched = new Set();
  #saving = Promise.resolve();
  onState = () => {};

  // One object per thread, so a save that is still on its way cannot overtake a newer one.
  static of(threadId, fromServer) {
    if (!drafts.has(threadId)) drafts.set(threadId, new Draft(threadId));
    const draft = Object.assign(drafts.get(threadId), BLANK, kept(`draft/${threadId}`));
    if (draft.unsaved) draft.change({ body: draft.body, answers: draft.answers });
    else if (!draft.uncertain) {
      draft.body = fromServer.body;
      draft.answers = fromServer.answers.map(({ post_id, key, choices, text }) => ({ post_id, key, choices, text }));
      draft.#touched.clear();
    }
    return draft;
  }

  constructor(threadId) {
    this.#threadId = threadId;
  }

  change(fields) {
    Object.assign(this, fields, { unsaved: true });
    for (const field of Object.keys(fields)) this.#touched.add(field);
    this.#keep();
    this.#saveIn("body" in fields ? SAVE_AFTER : 0);
  }

  // The id is kept with the draft, so even after a reload a retry cannot post twice.
  async sending() {
    clearTimeout(this.#timer);
    Object.assign(this, { requestId: this.requestId ?? newRequestId(), uncertain: true });
    this.#keep();
    await this.#saving;
    return this.requestId;
  }

  refused({ idIsSpent }) {
    this.change({ body: this.body, answers: this.answers, uncertain: false, requestId: idIsSpent ? undefined : this.requestId });
  }

  sent() {
    Object.assign(this, BLANK);
    this.#touched.clear();
    this.#keep();
  }

  #keep() {
    const name = `draft/${this.#threadId}`;
    if (!(this.unsaved || this.requestId || this.mentions.length || this.attachments.length)) return forget(name);
    keep(name, Object.fromEntries(Object.keys(BLANK).map((field) => [field, this[field]])));
  }

  #saveIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.#saving = this.#saving.then(() => this.#save())), milliseconds);
  }

  async #save() {
    // If the send did arrive, it cleared the draft, which must not come back on other devices.
    if (this.uncertain) return;
    const { body, answers } = this;
    try {
      // A pick here must not wipe the words that were typed on another device.
      const untouched = ["body", "answers"].filter((field) => !this.#touched.has(field));
      await post(`/api/inbox/threads/${this.#threadId}/draft`, { body, answers, keep: untouched });
      this.unsaved = body !== this.body || answers !== this.answers;
      this.#keep();
      this.onState(body.trim() || answers.length ? "Draft saved" : "");
    } catch (error) {
      this.onState(error.code ? error.message : "Draft kept in this browser");
      if (!error.code) this.#saveIn(RETRY_AFTER);
    }
  }
}
