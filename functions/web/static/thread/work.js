// Cancelling the open thread's work or one message of it, and starting it again.

import { define } from "../lib/actions.js";
import { command } from "../lib/api.js";
import { announce } from "../lib/dom.js";
import { noUndo } from "../lib/undo.js";
import { putBack } from "../inbox/rows.js";
import { refreshPosts } from "./posts.js";
import { openThread } from "./thread.js";

export async function changeOpenThread(verb, body) {
  const thread = openThread();
  await command(`/api/threads/${thread.dataset.thread}/${verb}`, body);
  putBack([thread.dataset.thread]);
  announce("acted", { movesRows: true });
  await refreshPosts(thread);
}

define({
  async cancel() {
    await changeOpenThread("cancel");
    noUndo("Cancel cannot be undone. Retry, in the thread, starts that work again.");
  },
  retry: () => changeOpenThread("retry"),
  "continue-then": () => changeOpenThread("retry", { at_reset: true }),
  "stop-continuing": () => changeOpenThread("cancel"),
  async withdraw(button) {
    const thread = openThread();
    await command(`/api/posts/${button.closest(".post").dataset.post}/withdraw`).finally(() => refreshPosts(thread).catch(() => {}));
    announce("acted", { movesRows: true });
  },
  "start-again": () => changeOpenThread("retry", { interrupt: true }),
});
