// Answering from a row, and dismissing a question. Both take effect at once, with no draft.

import { define } from "../lib/actions.js";
import { command } from "../lib/api.js";
import { all, announce } from "../lib/dom.js";
import { report } from "../lib/outcome.js";

export async function whileDisabled(buttons, work) {
  for (const button of buttons) button.disabled = true;
  try {
    await work();
  } catch (error) {
    for (const button of buttons) Object.assign(button, { disabled: false, ariaPressed: null });
    throw error;
  } finally {
    announce("acted", { movesRows: true });
  }
}

define({
  answer(button) {
    button.ariaPressed = "true";
    const { post, key } = button.parentElement.dataset;
    const body = { answers: [{ post_id: post, key, choices: [button.value] }], keep_draft: true };
    return whileDisabled(all("button", button.parentElement), async () => {
      await command(`/api/threads/${button.closest(".row").dataset.thread}/posts`, body);
      report(`Answered “${button.value}”`);
    });
  },
  dismiss(button) {
    const { post, key } = button.closest("[data-post]").dataset;
    return whileDisabled([button], () => command(`/api/posts/${post}/close-question`, { key }));
  },
});
