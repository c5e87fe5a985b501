// Unsent words: a reply, a new thread, an edit, a form's text. They live in this browser's storage, which all tabs show.

import { announce, when } from "../lib/dom.js";
import { forget, keep, kept, thisTab } from "../lib/storage.js";
import { isAnotherText, joined, merge } from "./merge-drafts.js";

// `other` holds words that these displaced, until the person has chosen between the two.
const BLANK = { body: "", other: "", mentions: [], attachments: [], answers: [], comments: [] };
const watchers = new Set();

const fileKey = (file) => file.id ?? file.file_id;
const union = (first, second, keyOf) => [...new Map([...first, ...second].map((each) => [keyOf(each), each])).values()];
const gist = ({ body, other, mentions, attachments, answers, comments, context }) =>
  JSON.stringify([body, other, mentions.map(({ id }) => id), attachments.map(fileKey), answers, comments, context]);

export class Draft {
  // `start` is what is there before anything is typed, such as the post that is being edited.
  constructor(name, start = {}) {
    this.name = name;
    this.start = { ...BLANK, ...start };
  }

  get content() {
    const stored = kept(this.name);
    // A form's words were once stored bare.
    return { ...this.start, ...(typeof stored === "string" ? { body: stored } : stored) };
  }

  get isUntouched() {
    return gist(this.content) === gist(this.start);
  }

  change(fields) {
    const content = { ...this.content, ...fields };
    if (gist(content) === gist(this.start)) forget(this.name);
    else keep(this.name, content);
    announce("draft-changed", { name: this.name, fields });
  }

  // For what the person types. Writing something else over another tab's words does not destroy them.
  write(fields) {
    const { body, other, writtenIn = thisTab } = this.content;
    if (fields.body === body) return this.change(fields);
    const displaces = writtenIn !== thisTab && body !== this.start.body && isAnotherText(body, fields.body);
    return this.change({ ...fields, writtenIn: thisTab, other: displaces ? joined(other, body) : other });
  }

  // After sending or discarding. Words that were displaced come back.
  finish(left = {}) {
    const { other } = this.content;
    forget(this.name);
    this.change({ ...left, body: other || this.start.body });
  }

  // For words that were not sent after all. Two tabs may both give them back, so nothing is added twice.
  giveBack({ body = "", answers = [], comments = [], mentions = [], attachments = [], ...more }) {
    const now = this.content;
    const together = merge(BLANK, { ...now, body: "" }, { body: "", answers, comments });
    this.change({
      ...more,
      body: joined(...[body, together.other].filter((words) => !`\n\n${now.body.trim()}\n\n`.includes(`\n\n${words.trim()}\n\n`)), now.body),
      answers: together.answers,
      comments: together.comments,
      mentions: union(mentions, now.mentions, ({ id }) => id),
      attachments: union(attachments, now.attachments, fileKey),
    });
  }

  // For answers whose questions have ended. Returns whether any had words that were not sent.
  moveToBody(isEnded, isSent = () => false) {
    const { body, answers } = this.content;
    const words = answers.filter((each) => isEnded(each) && each.text?.trim() && !isSent(each)).map((each) => each.text);
    if (answers.some(isEnded)) this.change({ body: joined(body, ...words), answers: answers.filter((each) => !isEnded(each)) });
    return words.length > 0;
  }

  // Calls `show` now, and after every change from any tab for as long as the element is on the page.
  watch(element, show) {
    watchers.add({ name: this.name, element, show });
    show();
  }
}

function tell(name) {
  for (const watcher of watchers) {
    if (!watcher.element.isConnected) watchers.delete(watcher);
    else if (!name || watcher.name === name) watcher.show();
  }
}

export const replyDraft = (threadId) => new Draft(`draft/${threadId}`);

when("draft-changed", ({ name }) => tell(name));
when("kept-elsewhere", tell);
// A page that was put aside has heard of nothing meanwhile.
addEventListener("pageshow", () => tell());
document.addEventListener("visibilitychange", () => tell());
