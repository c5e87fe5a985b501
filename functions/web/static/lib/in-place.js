// Updating what is on the page without replacing it, so that focus, typing and picks survive whatever arrives.

import { all } from "./dom.js";

// Nodes of the same kind are updated. A question's card is only ever updated from the same question's.
const kindOf = (node) => [node.nodeName, node.id, node.type, node.dataset?.post, node.dataset?.key, node.classList?.[0]].join();

export function updateInPlace(shown, fresh) {
  if (shown.nodeType !== Node.ELEMENT_NODE) return void (shown.nodeValue = fresh.nodeValue);
  // A script has filled the one, and the person has opened or closed the other.
  if (shown.matches("[data-kept]")) return;
  if (shown.matches("[data-keeps-open]")) fresh.open = shown.open;
  for (const name of shown.getAttributeNames()) if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  if (shown.matches(":disabled, option")) Object.assign(shown, { checked: fresh.checked, selected: fresh.selected });
  const spare = [...shown.childNodes];
  let previous;
  for (const child of [...fresh.childNodes]) {
    // Text is never searched for, or it would be found beyond elements that must stay.
    const index = spare.findIndex((each, at) => kindOf(each) === kindOf(child) && (at === 0 || child.nodeType === Node.ELEMENT_NODE));
    const passed = spare.splice(0, index + 1);
    const kept = passed.pop();
    for (const each of passed) each.remove();
    if (kept) updateInPlace(kept, child);
    else if (previous) previous.after(child);
    else shown.prepend(child);
    previous = kept ?? child;
  }
  for (const each of spare) each.remove();
}

// The server stamps a part with a digest of what it shows, so one that is the same is left alone.
export function swapLiveParts(fresh) {
  for (const arrived of all("[data-live]", fresh)) {
    const shown = document.getElementById(arrived.id);
    if (shown && shown.dataset.live !== arrived.dataset.live && !shown.matches("select:focus")) updateInPlace(shown, arrived);
  }
}
