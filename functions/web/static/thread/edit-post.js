// Editing one's own post. An edit stays in this browser until it is saved or discarded.

import { define } from "../lib/actions.js";
import { command, fragment, query } from "../lib/api.js";
import { showRendered } from "../lib/dialogs.js";
import { announce, one, part } from "../lib/dom.js";
import { Editor } from "../editor/editor.js";
import { complain } from "../lib/outcome.js";
import { refreshPosts } from "./posts.js";
import { forget, keep, kept } from "../lib/storage.js";
import { openThread } from "./thread.js";

const postOf = (form) => JSON.parse(form.dataset.post);
const draftName = (form) => `edit/${postOf(form).post_id}`;

async function showChanges(form) {
  const { body, mentions, attachments } = Editor.in(form).value;
  const edited = { body, attachments, mentions: mentions.map(({ id, kind, name }) => ({ id, kind, name })) };
  part("preview", form).replaceChildren(await fragment(`/app/fragments/posts/${postOf(form).post_id}/preview`, {}, edited));
}

async function showConflict(form) {
  await showChanges(form);
  complain("This post was edited elsewhere. Below is what saving again would change. Discard keeps the other version.");
}

function finish(form) {
  forget(draftName(form));
  Editor.in(form).clear();
  form.closest("dialog").close();
}

define({
  async edit(button) {
    const form = one("form", await showRendered(`/app/fragments/posts/${button.closest(".post").dataset.post}/editor`));
    const earlier = kept(draftName(form));
    const from = earlier?.from ?? postOf(form).current_revision_id;
    Editor.in(form).take(draftName(form), earlier ?? postOf(form));
    form.addEventListener("input", () => {
      keep(draftName(form), { ...Editor.in(form).value, from });
      part("preview", form).replaceChildren();
    });
    if (from !== postOf(form).current_revision_id) await showConflict(form);
  },
  "preview-changes": (button) => showChanges(button.form),
  "discard-edit": (button) => finish(button.form),
  async "save-edit"(form) {
    const { post_id: postId, current_revision_id: revision } = postOf(form);
    const message = await Editor.in(form).message();
    try {
      await command(`/api/posts/${postId}`, { ...message, expected_revision_id: revision });
    } catch (error) {
      if (error.code !== "revision_conflict") throw error;
      form.dataset.post = JSON.stringify((await query(`/api/posts/${postId}`)).post);
      return showConflict(form);
    }
    // Words that were typed while it was on its way are an edit of their own.
    if (Editor.in(form).value.body === message.body) finish(form);
    else form.dataset.post = JSON.stringify((await query(`/api/posts/${postId}`)).post);
    announce("acted");
    if (openThread()) await refreshPosts(openThread());
  },
});
