// Small helpers for the page.

export const one = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const part = (name, root) => one(`[data-part="${name}"]`, root);

// Children that are strings become text, never markup.
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Modules tell each other what happened, and so need not know each other.
export const announce = (name, detail = {}) => document.dispatchEvent(new CustomEvent(`threadbox:${name}`, { detail }));
export const when = (name, listener) => document.addEventListener(`threadbox:${name}`, (event) => listener(event.detail));

// The server stamps a part with a digest of what it shows. Parts that are the same keep their focus and state.
export function swapLiveParts(fresh) {
  for (const arrived of all("[data-live]", fresh)) {
    const shown = document.getElementById(arrived.id);
    if (!shown || shown.dataset.live === arrived.dataset.live || shown.matches("select:focus")) continue;
    const focused = all("a, button, input", shown).indexOf(document.activeElement);
    shown.replaceWith(arrived);
    all("a, button, input", arrived)[focused]?.focus({ preventScroll: true });
  }
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const counted = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;

// Enter may be confirming an input method's choice. Safari reports that only through the old key code.
export const composing = (event) => event.isComposing || event.keyCode === 229;
