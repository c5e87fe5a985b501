// Answering or dismissing with one tap, from a row, a card or an approval that is read whole.

import { define } from "../lib/actions.js";
import { report } from "../lib/outcome.js";
import { holdRows } from "../inbox/list.js";
import { focusCurrent, markCurrent } from "../inbox/rows.js";
import { open, openThread } from "../thread/thread.js";
import { replyDraft } from "../drafts/draft.js";
import { decide } from "./decisions.js";
import { hasEditedCommand } from "./edit-command.js";
import { isSteady } from "./steady-buttons.js";
import { goToNextQuestion } from "./target.js";

function hasWords(thread) {
  const { body, other, answers, comments, attachments } = replyDraft(thread).content;
  return Boolean(body.trim() || other || comments.length || attachments.length || answers.some(({ text }) => text?.trim()));
}

async function answerWith(button, { byKey = false } = {}) {
  const [place, row] = [button.closest("[data-post]"), button.closest(".row")];
  const { thread } = button.closest("[data-thread]").dataset;
  // A row does not show them, and they may be a condition.
  if (row && ("hasDraft" in place.dataset || hasWords(thread))) {
    await open(`/app/post/${place.dataset.post}`);
    report("Not answered yet, since you have unsent words in this thread. Answer here, with them or without.");
    return;
  }
  if (button.matches("[data-allows]") && hasEditedCommand(place)) {
    button.closest("dialog")?.close();
    if (!button.closest(".posts")) await open(`/app/post/${place.dataset.post}`);
    report("Not allowed yet, since you have edited this command. Choose Edit, and allow your version or discard it.");
    return;
  }
  // While a thread is open, the cursor marks its row.
  const movesCursor = row && !openThread();
  decide([{ place, choice: button.value || undefined }], () => {
    if (!movesCursor || openThread()) return;
    markCurrent({ thread });
    focusCurrent();
  });
  button.closest("dialog")?.close();
  if (row) holdRows();
  if (movesCursor) goToNextQuestion(row, byKey);
}

define({
  // A key goes to the button with the focus, wherever that has moved. Allowing still takes a moment's look.
  answer: (button) => (button.matches(":focus-visible:not([data-allows])") || isSteady(button)) && answerWith(button),
  "answer-by-key": (button) => answerWith(button, { byKey: true }),
});
