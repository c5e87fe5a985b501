// Menus are popovers: this puts each beside its button, and moves through it by arrow keys.

import { all, one } from "./dom.js";

const MARGIN = 8;
const ITEMS = ":scope > :is(a, button), :checked";

function place(menu) {
  const button = one(`[popovertarget="${menu.id}"]`).getBoundingClientRect();
  const { width, height } = menu.getBoundingClientRect();
  const left = button.left + width < innerWidth - MARGIN ? button.left : button.right - width;
  const top = button.bottom + height < innerHeight - MARGIN ? button.bottom : button.top - height;
  Object.assign(menu.style, { left: `${Math.max(MARGIN, left)}px`, top: `${Math.max(MARGIN, top)}px` });
}

function onToggle({ target: menu, newState }) {
  if (!menu.matches(".menu") || !menu.isConnected) return;
  menu.classList.toggle("placed", newState === "open");
  if (newState !== "open") return;
  place(menu);
  one(ITEMS, menu)?.focus();
}

document.addEventListener("toggle", onToggle, { capture: true });
document.addEventListener("click", ({ target }) => target.closest(".menu > :is(a, button)")?.parentElement.hidePopover(), { capture: true });
document.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !event.target.matches(".menu > :is(a, button)")) return;
  event.preventDefault();
  const items = all(ITEMS, event.target.parentElement);
  items.at((items.indexOf(event.target) + step) % items.length).focus();
});
