// The agent's own commands and skills, which "/" lists at the start of a message.

import { query, Refusal } from "../lib/api.js";
import { part, pause } from "../lib/dom.js";

const BEING_TYPED = /^\/([\w:.-]*)$/;
const AT_THE_START = /^\s*(?:\/plan\s+)?\/([\w:.-]+)(\s|$)/i;
const PLAN = { name: "plan", detail: "Get a plan before anything is changed" };
const LONGEST_WAIT = 1500;

export class Commands {
  #of;
  #loading;
  #pointedOut;

  constructor(editor) {
    this.text = editor.text;
    this.notice = part("unknown-command", editor.element);
    this.takeFrom(JSON.parse(editor.element.dataset.commandsOf ?? "null"));
    this.text.addEventListener("input", () => this.#pointOut());
  }

  // A thread, or an agent in a project. With nothing, a slash is only text.
  takeFrom(of) {
    [this.#of, this.#loading] = [of, undefined];
    this.#pointOut();
  }

  get typed() {
    return this.#of ? BEING_TYPED.exec(this.text.value.slice(0, this.text.selectionStart)) : null;
  }

  // Nothing while they are not known.
  async all() {
    this.#loading ??= query("/api/agent-options", this.#of).then(
      ({ menu, is_yours: isYours }) => (menu && isYours ? [...(menu.modes.some(({ value }) => value === PLAN.name) ? [PLAN] : []), ...menu.commands] : undefined),
      () => (this.#loading = undefined),
    );
    return this.#loading;
  }

  async #pointOut({ isFinished = false } = {}) {
    const named = () => AT_THE_START.exec(this.text.value) ?? [];
    const known = this.#of && named()[1] && named()[1].toLowerCase() !== PLAN.name ? await this.all() : undefined;
    const [, name, after] = named();
    const fits = (each) => (after || isFinished ? each.name === name : each.name.includes(name));
    this.#pointedOut = known && name && !known.some(fits) ? name : undefined;
    this.notice.hidden = !this.#pointedOut;
    this.notice.textContent = this.#pointedOut ? `/${name} is not one of this agent’s commands. It would get it as plain text.` : "";
  }

  // An unknown command goes only once that has been said.
  async requirePointedOut() {
    const before = this.#pointedOut;
    await Promise.race([this.#pointOut({ isFinished: true }), pause(LONGEST_WAIT)]);
    if (this.#pointedOut && this.#pointedOut !== before) throw new Refusal({ message: `There is no command /${this.#pointedOut}. Send again to send it as text.` });
  }
}
