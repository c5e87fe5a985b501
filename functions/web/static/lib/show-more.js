// "Show more" buttons press themselves when they are scrolled to. After a failure they wait to be pressed.

import { run } from "./actions.js";
import { all } from "./dom.js";

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!target.isConnected) observer.unobserve(target);
    else if (isIntersecting && !target.ariaBusy && !target.dataset.label) run(target.dataset.action, target);
  }
});

// Observing afresh reports a button that is still in view, so a short page loads the next.
export function watchMore(root) {
  for (const button of all("button.more", root)) {
    observer.unobserve(button);
    observer.observe(button);
  }
}

export async function loadMore(button, load) {
  if (button.ariaBusy) return;
  const around = button.parentElement;
  button.ariaBusy = "true";
  try {
    await load();
    button.textContent = button.dataset.label ?? button.textContent;
    delete button.dataset.label;
  } catch (error) {
    if (!error.expected) throw error;
    button.dataset.label ??= button.textContent;
    button.textContent = "That did not load. Try again";
  } finally {
    button.ariaBusy = null;
  }
  watchMore(around);
}
