// Opening an attachment, and laying diffs out side by side. The choice is kept in this browser.

import { define, run } from "../lib/actions.js";
import { fragment } from "../lib/api.js";
import { showRendered } from "../lib/dialogs.js";
import { all, announce, make, one, when } from "../lib/dom.js";
import { keep, kept } from "../lib/storage.js";

const isSplit = () => kept("diff-layout") === "split";

// Each run of added lines stands beside the removed ones before it. The order of the lines themselves never changes.
function split(diff) {
  let [left, right] = [0, 0];
  for (const line of [...diff.children]) {
    if (line.matches(".added")) line.style.gridArea = `${++right} / 2`;
    else if (line.matches(".removed")) {
      if (line.previousElementSibling?.matches(".added")) left = right = Math.max(left, right);
      line.style.gridArea = `${++left} / 1`;
    } else {
      left = right = Math.max(left, right) + 1;
      line.style.gridArea = line.matches(".same") ? `${left} / 2` : `${left} / 1 / auto / 3`;
      if (line.matches(".same")) line.before(twinOf(line, left));
    }
  }
}

function twinOf(line, row) {
  const twin = Object.assign(line.cloneNode(true), { className: "same twin", ariaHidden: "true" });
  twin.style.gridArea = `${row} / 1`;
  return twin;
}

function layOut() {
  for (const diff of all(".diff-file:not(.text-file) > .diff")) {
    const name = one("div.diff-name", diff.parentElement);
    if (name && !one("a", name)) name.append(toggle());
    if (diff.matches(".split") === isSplit()) continue;
    for (const twin of all(".twin", diff)) twin.remove();
    if (diff.classList.toggle("split", isSplit())) split(diff);
  }
  for (const link of all(".diff-name a")) link.textContent = isSplit() ? "Unified" : "Side by side";
  for (const form of all('[data-change="lay-diffs-out"]')) form.elements.layout.value = isSplit() ? "split" : "unified";
}

// A link, since a card that has ended disables its buttons.
function toggle() {
  const link = make("a", { href: "#", role: "button" });
  link.dataset.action = "lay-diffs-out";
  return link;
}

define({
  "read-attachment": (link) => showRendered(link.pathname.replace("/app/", "/app/fragments/"), { post: link.closest(".thread .post, #changes [data-post]")?.dataset.post }),
  async "load-lines"(file) {
    const lines = await fragment(file.dataset.linesAt);
    if (file.dataset.linesAt) one("summary", file).after(lines);
    delete file.dataset.linesAt;
    announce("redrawn", file.closest("dialog"));
  },
  "lay-diffs-out"() {
    keep("diff-layout", isSplit() ? "unified" : "split");
    layOut();
  },
});

document.addEventListener("toggle", ({ target }) => target.matches("[data-lines-at][open]") && run("load-lines", target), { capture: true });

for (const change of ["opened", "posts-shown", "redrawn"]) when(change, layOut);
