// Who an unsent post mentions. The chips say so, not the text.

import { chip } from "./chips.js";
import { make } from "../lib/dom.js";

const names = (text, name) => text.split(`@${name}`).slice(1).some((rest) => !/^[\p{L}\p{N}_]/u.test(rest));

// Equal names are told apart by kind and id.
export function distinction(participant, others) {
  const equal = others.some((other) => other.id !== participant.id && other.name.toLowerCase() === participant.name.toLowerCase());
  return equal ? [make("small", {}, `${participant.kind === "human" ? "person" : "agent"} · ${participant.id}`)] : [];
}

// As a post's argument.
export const mentionsIn = (mentions) => mentions.map(({ id, kind }) => ({ id, kind }));

export class Mentions {
  chosen = [];

  constructor(editor) {
    this.editor = editor;
  }

  add({ id, kind, name }) {
    if (!this.chosen.some((each) => each.id === id)) this.chosen = [...this.chosen, { id, kind, name }];
  }

  // A mention goes with the last of its "@name". One that never had any stays.
  follow(text) {
    this.chosen = this.chosen.filter((each) => !each.hadText || names(text, each.name)).map((each) => ({ ...each, hadText: names(text, each.name) }));
  }

  chips() {
    return this.chosen.map((each) => chip(`@${each.name}`, () => this.#remove(each), ...distinction(each, this.chosen)));
  }

  #remove({ id }) {
    this.chosen = this.chosen.filter((each) => each.id !== id);
    this.editor.text.focus();
    this.editor.changed();
  }
}
