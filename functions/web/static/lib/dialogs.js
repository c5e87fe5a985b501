// What dialogs have in common.

import { define } from "./actions.js";
import { fragment } from "./api.js";
import { all, announce, one } from "./dom.js";

export const topDialog = () => all("dialog[open]").at(-1);

export function show(dialog) {
  one(".problem", dialog).textContent = "";
  dialog.showModal();
  // The browser scrolls to what takes the focus, and if that is tall, past the heading.
  dialog.scrollTop = 0;
  return dialog;
}

// A dialog that the server renders on demand. It leaves the page when it closes.
export async function showRendered(path, parameters, body) {
  const dialog = one("dialog", await fragment(path, parameters, body));
  document.getElementById(dialog.id)?.remove();
  document.body.append(dialog);
  dialog.addEventListener("close", () => dialog.remove());
  announce("redrawn", dialog);
  return show(dialog);
}

// Without HTTPS there is no clipboard.
export async function copy(text) {
  await navigator.clipboard?.writeText(text);
  return Boolean(navigator.clipboard);
}

define({
  help: () => show(one("#help")),
  "dismiss-dialog": (button) => button.closest("dialog").close(),
  async copy(button) {
    const text = one(".copyable", button.parentElement);
    getSelection().selectAllChildren(text);
    button.textContent = (await copy(text.textContent)) ? "Copied" : "Selected: now copy it";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  },
});

document.addEventListener("click", ({ target, clientX }) => {
  if (target.matches("dialog.sheet") && clientX < target.getBoundingClientRect().left) target.close();
});
