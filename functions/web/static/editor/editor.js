// Text, mentions and files, for a reply, a new thread or an edit. Every change raises an input event.

import { define } from "../lib/actions.js";
import { dictate, dictated, offersDictation } from "./dictation.js";
import { one } from "../lib/dom.js";
import { Mentions } from "./mentions.js";
import { Picker } from "./picker.js";
import { Uploads } from "./uploads.js";

const editors = new WeakMap();

export class Editor {
  static in(root) {
    const element = root.closest(".editor") ?? one(".editor", root);
    if (!editors.has(element)) editors.set(element, new Editor(element));
    return editors.get(element);
  }

  constructor(element) {
    this.element = element;
    this.text = one("textarea", element);
    this.mentions = new Mentions(this);
    this.uploads = new Uploads(this);
    this.picker = new Picker(this);
    one('[data-action="dictate"]', element).hidden = !offersDictation();
    this.text.addEventListener("input", () => {
      this.mentions.follow(this.text.value);
      this.#show();
    });
  }

  get value() {
    return { body: this.text.value, mentions: this.mentions.chosen, attachments: this.uploads.done };
  }

  set value({ body = "", mentions = [], attachments = [] }) {
    this.text.value = body;
    this.mentions.chosen = mentions;
    this.mentions.follow(body);
    this.uploads.done = attachments;
    this.#show();
  }

  // A post's arguments, once every file has arrived.
  async message() {
    await dictated();
    await this.uploads.finished();
    const { body, mentions, attachments } = this.value;
    return { body, mentions: mentions.map(({ id, kind }) => ({ id, kind })), attachment_ids: attachments.map((file) => file.file_id) };
  }

  insert(words, start = this.text.selectionStart) {
    const apart = /\S$/.test(this.text.value.slice(0, start)) ? " " : "";
    this.text.setRangeText(apart + words, start, this.text.selectionEnd, "end");
    this.text.focus();
    this.changed();
  }

  changed() {
    this.text.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #show() {
    one(".chips", this.element).replaceChildren(...this.mentions.chips(), ...this.uploads.chips());
    this.text.style.height = "auto";
    this.text.style.height = `${this.text.scrollHeight}px`;
  }
}

define({
  attach: (button) => one('[type="file"]', button.parentElement).click(),
  mention: (button) => Editor.in(button).insert("@"),
  dictate: (button) => dictate(button, (words) => Editor.in(button).insert(words)),
});
