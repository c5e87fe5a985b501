// Shows and changes a draft's text, mentions and files, for a reply, a new thread or an edit.
// Every change that the person makes raises an input event.

import { define } from "../lib/actions.js";
import { Commands } from "./commands.js";
import { dictate, dictated, offersDictation } from "./dictation.js";
import { make, one, part } from "../lib/dom.js";
import { joined } from "../drafts/merge-drafts.js";
import { Mentions } from "./mentions.js";
import { Picker } from "./picker.js";
import { Uploads } from "./uploads.js";

const editors = new WeakMap();

export class Editor {
  #choices;
  #suggestion;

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
    this.commands = new Commands(this);
    this.picker = new Picker(this);
    one('[data-action="dictate"]', element).hidden = !offersDictation();
    this.text.addEventListener("input", () => {
      this.mentions.follow(this.text.value);
      this.draft.write({ body: this.text.value, mentions: this.mentions.chosen });
    });
  }

  edit(draft) {
    this.draft = draft;
    draft.watch(this.element, () => this.show());
  }

  show() {
    // It holds a message that has left the draft and is on its way.
    if (this.text.readOnly) return;
    const { body, mentions } = this.draft.content;
    if (this.text.value !== body) this.text.value = body;
    this.mentions.chosen = mentions;
    this.mentions.follow(body);
    one(".chips", this.element).replaceChildren(...this.mentions.chips(), ...this.uploads.chips());
    this.text.style.height = "auto";
    this.text.style.height = `${this.text.scrollHeight}px`;
    this.#showOffer();
  }

  // Some words, and choices that only the person can make, as functions by their labels.
  suggest(suggestion) {
    this.#suggestion = suggestion;
    if (this.draft) this.#showOffer();
  }

  #showOffer() {
    const { body, other } = this.draft.content;
    const keep = (words) => () => this.draft.change({ body: words, other: "" });
    const versions = other && ["Another tab or device had a different draft:", { "Keep both": keep(joined(other, body)), "Use that": keep(other), "Keep mine": keep(body) }];
    const [words, choices] = versions || this.#suggestion || ["", {}];
    const [panel, shown] = [part("offer", this.element), JSON.stringify([words, Object.keys(choices), other])];
    this.#choices = choices;
    if (panel.dataset.shown === shown) return;
    const buttons = Object.keys(choices).map((label) => make("button", { type: "button", className: "button small", value: label }, label));
    for (const button of buttons) button.dataset.action = "choose-offer";
    panel.replaceChildren(make("p", { dir: "auto" }, words), other && make("blockquote", { dir: "auto", tabIndex: 0 }, other), ...buttons);
    panel.hidden = !words;
    panel.dataset.shown = shown;
  }

  choose(label) {
    return this.#choices[label]();
  }

  // Resolves once the draft is all that the person means to send.
  async ready() {
    await dictated();
    this.uploads.requireNoneFailed();
    await this.commands.requirePointedOut();
  }

  insert(words, start = this.text.selectionStart) {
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
}

define({
  "choose-offer": (button) => Editor.in(button).choose(button.value),
  attach: (button) => one('[type="file"]', button.parentElement).click(),
  mention: (button) => Editor.in(button).insert("@"),
  dictate: (button) => dictate(button, (words) => Editor.in(button).insert(words)),
});
