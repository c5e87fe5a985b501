// Text, mentions and files, for a reply, a new thread or an edit. Every change raises an input event.

import { define } from "../lib/actions.js";
import { dictate, dictated, offersDictation } from "./dictation.js";
import { make, one, part } from "../lib/dom.js";
import { Mentions } from "./mentions.js";
import { Picker } from "./picker.js";
import { Uploads } from "./uploads.js";

const editors = new WeakMap();

export class Editor {
  #choices;
  #showsOutgoing = false;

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
    for (const name of ["beforeinput", "compositionstart"]) this.text.addEventListener(name, () => this.#makeRoom());
    this.text.addEventListener("input", () => {
      this.mentions.follow(this.text.value);
      this.#show();
    });
  }

  get value() {
    return { body: this.#showsOutgoing ? "" : this.text.value, mentions: this.mentions.chosen, attachments: this.uploads.done };
  }

  // A message stays in the box, greyed, until it has arrived or the next one is begun.
  set value({ body = "", mentions = [], attachments = [], outgoing }) {
    this.#showsOutgoing = this.text.classList.toggle("outgoing", Boolean(outgoing && !body));
    const shown = this.#showsOutgoing ? outgoing.body : body;
    if (this.text.value !== shown) this.text.value = shown;
    this.mentions.chosen = mentions;
    this.mentions.follow(body);
    this.uploads.done = attachments;
    this.#show();
  }

  // Shows a draft, with the files that were still uploading when it was left.
  take(draftName, value) {
    this.value = value;
    this.uploads.resume(draftName);
  }

  clear() {
    this.uploads.discard();
    this.value = {};
  }

  // A choice that only the person can make. `choices` are functions by their labels.
  offer(words, choices = {}, quoted = "") {
    const panel = part("offer", this.element);
    const shown = JSON.stringify([words, Object.keys(choices), quoted]);
    this.#choices = choices;
    if (panel.dataset.shown === shown) return;
    const buttons = Object.keys(choices).map((label) => make("button", { type: "button", className: "button small", value: label }, label));
    for (const button of buttons) button.dataset.action = "choose-offer";
    panel.replaceChildren(make("p", { dir: "auto" }, words ?? ""), quoted && make("blockquote", { dir: "auto", tabIndex: 0 }, quoted), ...buttons);
    panel.hidden = !words;
    panel.dataset.shown = shown;
  }

  choose(label) {
    return this.#choices[label]();
  }

  // A post's arguments, once every file has arrived.
  async message() {
    await dictated();
    await this.uploads.finished();
    const { body, mentions, attachments } = this.value;
    return { body, mentions: mentions.map(({ id, kind }) => ({ id, kind })), attachment_ids: attachments.map((file) => file.file_id) };
  }

  insert(words, start) {
    this.#makeRoom();
    start ??= this.text.selectionStart;
    const apart = /\S$/.test(this.text.value.slice(0, start)) ? " " : "";
    this.text.setRangeText(apart + words, start, this.text.selectionEnd, "end");
    this.text.focus();
    this.changed();
  }

  focusAtEnd() {
    this.text.focus();
    this.text.setSelectionRange(this.text.value.length, this.text.value.length);
  }

  changed() {
    if (this.element.isConnected) this.text.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #makeRoom() {
    if (this.#showsOutgoing) this.value = this.value;
  }

  #show() {
    one(".chips", this.element).replaceChildren(...this.mentions.chips(), ...this.uploads.chips());
    this.text.style.height = "auto";
    this.text.style.height = `${this.text.scrollHeight}px`;
  }
}

define({
  "choose-offer": (button) => Editor.in(button).choose(button.value),
  attach: (button) => one('[type="file"]', button.parentElement).click(),
  mention: (button) => Editor.in(button).insert("@"),
  dictate: (button) => dictate(button, (words) => Editor.in(button).insert(words)),
});
