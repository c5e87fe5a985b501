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

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const counted = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;

const NAMED_LENGTH = 80;

// Somebody's words, short enough to name a thing by.
export function quoted(words) {
  const characters = [...words.trim().replace(/\s+/g, " ")];
  return `“${characters.slice(0, NAMED_LENGTH).join("")}${characters.length > NAMED_LENGTH ? "…" : ""}”`;
}

// Enter may be confirming an input method's choice. Safari reports that only through the old key code.
export const composing = (event) => event.isComposing || event.keyCode === 229;

// In pixels, how much of an element's height shows in whatever scrolls it.
export function shownOf(element, scroller) {
  const [own, pane] = [element, scroller].map((each) => each.getBoundingClientRect());
  return Math.max(0, Math.min(own.bottom, pane.bottom) - Math.max(own.top, pane.top));
}

// Half of it, or for a long one half of the pane.
export function mostlyShown(element, scroller) {
  const shown = shownOf(element, scroller);
  return shown > 0 && shown >= Math.min(element.offsetHeight, scroller.clientHeight) / 2;
}

// For when the app scrolls. Unlike the person's own scrolling, that can put a button under their finger.
export function scrolling(scroller, scroll) {
  const before = scroller.scrollTop;
  scroll();
  if (scroller.scrollTop !== before) announce("scrolled");
}
