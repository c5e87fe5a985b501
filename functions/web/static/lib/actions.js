// Connects data-action, data-submit and data-change to named actions, so swapped-in fragments need no wiring.

import { complain, withdrawComplaint } from "./outcome.js";

const actions = new Map();
const submitting = new WeakSet();

export function define(named) {
  for (const [name, action] of Object.entries(named)) {
    if (actions.has(name)) throw new Error(`Two actions are called ${name}.`);
    actions.set(name, action);
  }
}

export async function run(name, element) {
  try {
    await actions.get(name)(element);
  } catch (error) {
    complain(error.message);
    if (!error.expected) throw error;
  }
}

for (const [type, attribute] of [["click", "action"], ["submit", "submit"], ["change", "change"]]) {
  document.addEventListener(type, async (event) => {
    const element = event.target.closest(`[data-${attribute}]`);
    // A link with a modifier key is left to the browser, for a new tab.
    if (!element || (element.href && (event.metaKey || event.ctrlKey || event.shiftKey))) return;
    event.preventDefault();
    // By a double-click's second click another row may be under the pointer, and must not be answered too.
    if (type === "click" && event.detail > 1) return;
    withdrawComplaint();
    if (type !== "submit") return run(element.dataset[attribute], element);
    if (submitting.has(element)) return;
    submitting.add(element);
    await run(element.dataset[attribute], element).finally(() => submitting.delete(element));
  });
}
