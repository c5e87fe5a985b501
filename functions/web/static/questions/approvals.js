// Reading approvals whole in a dialog, and deciding them together.

import { define } from "../lib/actions.js";
import { command } from "../lib/api.js";
import { isSteady } from "./steady-buttons.js";
import { showRendered } from "../lib/dialogs.js";
import { all, announce, counted, one, when } from "../lib/dom.js";
import { report } from "../lib/outcome.js";
import { noUndo } from "../lib/undo.js";
import { stopSelecting, targets } from "../inbox/selection.js";

const MOST_REVIEWED = 100;
const DONE = { Allow: "Allowed", Deny: "Denied" };

const doneBy = (button) => DONE[button.value] ?? `“${button.value}”`;
const ticked = (dialog) => all(".approval", dialog).filter((approval) => one(":checked", approval));

function send(approval, choice, text) {
  const answers = [{ post_id: approval.dataset.post, key: approval.dataset.key, choices: [choice], text }];
  return command(`/api/threads/${approval.closest("[data-thread]").dataset.thread}/posts`, { answers, keep_draft: true, keep_unseen: true });
}

function showCount(dialog) {
  const { length } = ticked(dialog);
  for (const button of all(".decisions button", dialog)) {
    button.textContent = all(".approval", dialog).length > 1 ? `${button.value} ${length}` : button.value;
    button.disabled = !length;
  }
}

// Each is sent by itself. One that is refused stays on the page with the reason, and holds up no other.
async function decideReviewed(button) {
  const dialog = button.closest("dialog");
  const chosen = ticked(dialog);
  let done = 0;
  for (const approval of chosen) {
    try {
      await send(approval, button.value, one('[name="reason"]', dialog).value);
      approval.remove();
      done++;
    } catch (error) {
      one(".problem", approval).textContent = error.message;
    }
  }
  stopSelecting();
  if (done) noUndo("Those decisions have been sent, and cannot be undone.");
  if (done === chosen.length) {
    dialog.close();
    return report(chosen.length > 1 ? `${doneBy(button)} ${counted(done, "request")}` : doneBy(button));
  }
  one(".problem", dialog).textContent = `${doneBy(button)} ${done} of ${chosen.length}.`;
  one(".problem", dialog).scrollIntoView({ block: "nearest" });
}

define({
  async "decide-reviewed"(button) {
    if (!isSteady(button)) return;
    const footer = button.closest("footer");
    footer.inert = true;
    await decideReviewed(button);
    footer.inert = false;
    showCount(footer.closest("dialog"));
    announce("acted", { movesRows: true });
  },
  review: () => showRendered("/app/fragments/review", {}, { thread_ids: targets().slice(0, MOST_REVIEWED) }),
  "read-whole"(link) {
    const { post, key } = link.closest(".approval").dataset;
    return showRendered("/app/fragments/review", {}, { post_id: post, key });
  },
});

when("redrawn", (dialog) => {
  if (dialog.id !== "review") return;
  dialog.addEventListener("change", () => showCount(dialog));
  showCount(dialog);
});
