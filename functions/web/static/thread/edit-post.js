// Editing one's own post.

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
const draftName = (form) => `edit/${postOf(form).current_revision_id}`;

async function showChanges(form) {
  const { body, mentions, attachments } = Editor.in(form).value;
  const edited = { body, attachments, mentions: mentions.map(({ id, kind, name }) => ({ id, kind, name })) };
  part("preview", form).replaceChildren(await fragment(`/app/fragments/posts/${postOf(form).post_id}/preview`, {}, edited));
}

define({
  async edit(button) {
    const form = one("form", await showRendered(`/app/fragments/posts/${button.closest(".post").dataset.post}/editor`));
    Editor.in(form).value = kept(draftName(form)) ?? postOf(form);
    form.addEventListener("input", () => {
      keep(draftName(form), Editor.in(form).value);
      part("preview", form).replaceChildren();
    });
  },
  "preview-changes": (button) => showChanges(button.form),
  async "save-edit"(form) {
    const { post_id: postId, current_revision_id: revision } = postOf(form);
    const message = await Editor.in(form).message();
    try {
      await command(`/api/posts/${postId}`, { ...message, expected_revision_id: revision });
    } catch (error) {
      if (error.code !== "revision_conflict") throw error;
      form.dataset.post = JSON.stringify((await query(`/api/posts/${postId}`)).post);
      await showChanges(form);
      return complain("This post was edited elsewhere. Below is what saving again would change.");
    }
    forget(draftName(form));
    form.closest("dialog").close();
    announce("acted");
    await refreshPosts(openThread());
  },
});
