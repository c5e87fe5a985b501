// A removable chip.

import { make } from "../lib/dom.js";

export function chip(name, remove, ...more) {
  const button = make("button", { type: "button", ariaLabel: `Remove ${name}`, onclick: remove }, "×");
  return make("span", { className: "chip" }, make("bdi", {}, name), ...more, button);
}
