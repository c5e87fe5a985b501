// Folding a long parent post, so that a subthread opens with its own posts in view.

import { define } from "../lib/actions.js";
import { all, make, one, scrolling, when } from "../lib/dom.js";
import { scrollerOf } from "./position.js";

const button = make("button", { type: "button", className: "unfold" });
button.dataset.action = "fold-parent-post";

// The state is kept on the thread, since the parent post is drawn again whenever it changes.
function showFold(whole = Boolean(one('[data-parent-post="whole"]'))) {
  const parent = one(".thread .versions");
  if (!parent) return;
  const { dataset } = parent.closest(".thread");
  dataset.parentPost = whole ? "whole" : "folded";
  if (!whole && all(":scope > div", parent).every((version) => version.scrollHeight <= version.clientHeight + 1)) {
    delete dataset.parentPost;
    return button.remove();
  }
  Object.assign(button, { textContent: whole ? "Show less" : "Show the whole post", ariaExpanded: String(whole) });
  if (button.parentElement !== parent) parent.append(button);
}

// Its size changes with the version, the window, and a diagram that is drawn late.
const sizes = new ResizeObserver(() => requestAnimationFrame(() => showFold()));

when("opened", (thread) => {
  sizes.disconnect();
  for (const version of all(".versions > div", thread)) sizes.observe(version);
  showFold();
});
when("posts-shown", () => showFold());

// The Tab key must not lead to what cannot be seen.
document.addEventListener("focusin", ({ target }) => target.matches('[data-parent-post="folded"] .versions > div :focus-visible') && showFold(true));

define({
  "fold-parent-post"() {
    const unfolding = button.ariaExpanded === "false";
    showFold(unfolding);
    if (!unfolding) scrolling(scrollerOf(button.closest(".thread")), () => button.parentElement.scrollIntoView({ block: "start" }));
  },
});
