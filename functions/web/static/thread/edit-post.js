// Editing one's own post. An edit is a draft until it is saved or discarded.

import { define } from "../lib/actions.js";
import { command, fragment, query } from "../lib/api.js";
import { showRendered } from "../lib/dialogs.js";
import { announce, one, part, when } from "../lib/dom.js";
import { Draft } from "../drafts/draft.js";
import { Editor } from "../editor/editor.js";
import { mentionsIn } from "../editor/mentions.js";
import { complain } from "../lib/outcome.js";
import { forgetFile, uploaded } from "../sending/files.js";
import { refreshPosts } from "./posts.js";
import { openThread } from "./thread.js";

const postOf = (form) => JSON.parse(form.dataset.post);

// `from` is the revision that the person began with. A text area has only one kind of line end.
function draftOf({ post_id: postId, current_revision_id: from, body, mentions, attachments }) {
  return new Draft(`edit/${postId}`, { body: body.replace(/\r\n?/g, "\n"), mentions, attachments, from });
}

async function catchUp(form) {
  const { post } = await query(`/api/posts/${postOf(form).post_id}`);
  form.dataset.post = JSON.stringify(post);
  Editor.in(form).draft.start = draftOf(post).start;
}

async function showChanges(form) {
  const { body, mentions, attachments } = Editor.in(form).draft.content;
  const files = attachments.filter((each) => each.file_id).map(({ file_id, name, media_type, size }) => ({ file_id, name, media_type, size }));
  const edited = { body, attachments: files, mentions: mentions.map(({ id, kind, name }) => ({ id, kind, name })) };
  part("preview", form).replaceChildren(await fragment(`/app/fragments/posts/${postOf(form).post_id}/preview`, {}, edited));
}

async function showConflict(form) {
  await showChanges(form);
  complain("This post was edited elsewhere. Below is what saving again would change. Discard keeps the other version.");
}

function finish(form) {
  const { draft } = Editor.in(form);
  draft.content.attachments.forEach(forgetFile);
  draft.finish();
  form.closest("dialog").close();
}

async function save(form) {
  const [editor, { post_id: postId, current_revision_id: revision }] = [Editor.in(form), postOf(form)];
  await editor.ready();
  if (editor.draft.isUntouched) return finish(form);
  const { body, mentions, attachments } = editor.draft.content;
  const files = await Promise.all(attachments.map(uploaded));
  try {
    await command(`/api/posts/${postId}`, { body, mentions: mentionsIn(mentions), attachment_ids: files, expected_revision_id: revision });
  } catch (error) {
    if (error.code !== "revision_conflict") throw error;
    await catchUp(form);
    return editor.draft.isUntouched ? finish(form) : showConflict(form);
  }
  // Words that were typed while it was on its way are an edit of their own.
  if (editor.draft.content.body === body) finish(form);
  else await catchUp(form);
  announce("acted");
  return openThread() && refreshPosts(openThread());
}

define({
  async edit(button) {
    const form = one("form", await showRendered(`/app/fragments/posts/${button.closest(".post").dataset.post}/editor`));
    const draft = draftOf(postOf(form));
    Editor.in(form).edit(draft);
    form.addEventListener("input", () => part("preview", form).replaceChildren());
    if (!draft.isUntouched && draft.content.from !== draft.start.from) await showConflict(form);
  },
  "preview-changes": (button) => showChanges(button.form),
  "discard-edit": (button) => finish(button.form),
  "save-edit": save,
});

// Another tab may have saved the edit that this one shows, and the draft then falls back to the words from before it.
when("kept-elsewhere", (name) => {
  const editor = one("#edit form") && Editor.in(one("#edit form"));
  if (editor?.draft.name === name && editor.draft.isUntouched) catchUp(one("#edit form")).then(() => editor.show(), () => {});
});
