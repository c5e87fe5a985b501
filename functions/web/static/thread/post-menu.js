// What a post's menu and a thread's Details open.

import { define } from "../lib/actions.js";
import { command, fragment } from "../lib/api.js";
import { copy, show, showRendered } from "../lib/dialogs.js";
import { announce, one } from "../lib/dom.js";
import { report } from "../lib/outcome.js";
import { typingAhead } from "../editor/typing.js";
import { open, openThread } from "./thread.js";

let branchingFrom;

async function createSubthread(form) {
  const { thread } = await command("/api/subthreads", { parent_post_id: branchingFrom, title: form.elements.title.value });
  one("#branch").close();
  announce("acted");
  await open(`/app/threads/${thread.thread_id}`);
  one(".reply textarea")?.focus();
}

define({
  "copy-link": async (button) => report((await copy(button.value)) ? "Link copied." : button.value),
  branch(button) {
    branchingFrom = button.closest(".post").dataset.post;
    one("#branch form").reset();
    show(one("#branch"));
  },
  "create-subthread": (form) => typingAhead(() => createSubthread(form)),
  async details(button) {
    if (!openThread()) return;
    const dialog = await showRendered(`/app/fragments/threads/${openThread().dataset.thread}/details`);
    if (button?.dataset.focus) one(`[name="${button.dataset.focus}"]`, dialog)?.focus();
  },
  async revisit(form) {
    const chosen = new URLSearchParams(new FormData(form));
    history.replaceState(null, "", `?${chosen}`);
    const fresh = await fragment(location.pathname, Object.fromEntries(chosen));
    if (location.search === `?${chosen}`) one("#comparison").replaceWith(one("#comparison", fresh));
  },
});
