// The list of people and agents that "@" opens at the cursor, and of commands that "/" does.

import { every } from "../lib/api.js";
import { caretIn } from "./caret.js";
import { composing, make, one } from "../lib/dom.js";
import { distinction } from "./mentions.js";

const TYPED = /(?<=^|[\s(])@([^\s@][^\n@]{0,40})?$/;
const MOST_SHOWN = 50;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
let count = 0;

export class Picker {
  #loading;
  #matches = [];
  #active = 0;
  #dismissedAt;

  constructor(editor) {
    this.editor = editor;
    this.text = editor.text;
    this.list = Object.assign(one(".picker", editor.element), { id: `picker-${++count}` });
    this.text.setAttribute("aria-autocomplete", "list");
    this.text.setAttribute("aria-controls", this.list.id);
    for (const type of ["input", "click"]) this.text.addEventListener(type, () => this.#update());
    this.text.addEventListener("keydown", (event) => this.#onKey(event));
    this.text.addEventListener("blur", () => this.#show([]));
    // Keeps the focus, and a phone's keyboard, in the text.
    this.list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  get #typed() {
    return this.editor.commands.typed ?? TYPED.exec(this.text.value.slice(0, this.text.selectionStart));
  }

  async #update() {
    if (this.#typed?.index !== this.#dismissedAt) this.#dismissedAt = undefined;
    if (!this.#typed) return this.#show([]);
    const isACommand = Boolean(this.editor.commands.typed);
    const everything = (await (isACommand ? this.editor.commands.all() : this.#everyone())) ?? [];
    if (!this.#typed || this.#typed.index === this.#dismissedAt || document.activeElement !== this.text) return this.#show([]);
    if (isACommand !== Boolean(this.editor.commands.typed)) return undefined;
    const wanted = folded(this.#typed[1] ?? "");
    const starting = everything.filter(({ name }) => ` ${folded(name)}`.includes(` ${wanted}`));
    const holding = everything.filter((each) => isACommand && !starting.includes(each) && folded(each.name).includes(wanted));
    this.list.ariaLabel = isACommand ? "Commands" : "People and agents";
    this.#show([...starting, ...holding].slice(0, MOST_SHOWN));
  }

  #everyone() {
    this.#loading ??= every("/api/participants", { group_id: this.editor.element.dataset.scope });
    return this.#loading.catch(() => (this.#loading = undefined));
  }

  #show(matches, active = 0) {
    [this.#matches, this.#active] = [matches, active];
    const option = (each, index) =>
      make(
        "li",
        { id: `${this.list.id}-${index}`, role: "option", ariaSelected: index === active, onclick: () => this.#choose(each) },
        ...(each.id ? [make("bdi", {}, each.name), ...distinction(each, matches)] : [make("span", { className: "command" }, `/${each.name}`, make("small", {}, each.detail))]),
      );
    this.list.replaceChildren(...matches.map(option));
    this.list.togglePopover(matches.length > 0);
    if (!matches.length) return this.text.removeAttribute("aria-activedescendant");
    this.text.setAttribute("aria-activedescendant", this.list.children[active].id);
    const { left, top, bottom } = caretIn(this.text, this.#typed.index);
    const { offsetWidth: width, offsetHeight: height } = this.list;
    Object.assign(this.list.style, {
      left: `${Math.max(0, Math.min(left, innerWidth - width - 8))}px`,
      top: `${bottom + height < innerHeight ? bottom : Math.max(0, top - height)}px`,
    });
    this.list.children[active].scrollIntoView({ block: "nearest" });
  }

  // Only a participant has an id.
  #choose(chosen) {
    this.#dismissedAt = this.#typed.index;
    if (chosen.id) this.editor.mentions.add(chosen);
    this.#show([]);
    this.editor.insert(`${chosen.id ? "@" : "/"}${chosen.name} `, this.#dismissedAt);
  }

  #onKey(event) {
    const { length } = this.#matches;
    if (!length || composing(event) || event.ctrlKey || event.metaKey) return;
    const step = { ArrowDown: 1, ArrowUp: length - 1 }[event.key];
    if (step !== undefined) this.#show(this.#matches, (this.#active + step) % length);
    else if (["Enter", "Tab"].includes(event.key)) this.#choose(this.#matches[this.#active]);
    else if (event.key === "Escape") {
      this.#dismissedAt = this.#typed.index;
      this.#show([]);
    } else return ["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key) && this.#show([]);
    event.preventDefault();
    event.stopPropagation();
  }
}
