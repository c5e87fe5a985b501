// One try at getting an entry of the outbox to the server. Every try has the same request id and the same arguments.

import { post, query, Refusal } from "../lib/api.js";
import { uploaded } from "./files.js";

const ALLOW_LASTS = 60_000;

// The person may have changed their mind, or the agent moved on, and nobody is watching.
async function requireFreshAllows({ at, questions }) {
  if (Date.now() - at <= ALLOW_LASTS) return;
  for (const { post: postId, key } of questions.filter(({ choice }) => choice && choice !== "Deny")) {
    const asked = (await query(`/api/posts/${postId}`)).post.questions.find((each) => each.key === key);
    // Once it has ended, sending allows nothing, and tells whether an earlier try was what ended it.
    if (asked.action && asked.state === "open") throw new Refusal({ code: "waited", message: "It waited for more than a minute, so decide again." });
  }
}

export async function deliver(entry, isStillWanted) {
  const { id, path, body, context, words } = entry;
  await requireFreshAllows(entry);
  const more = { request_id: id };
  if (words?.attachments) more.attachment_ids = await Promise.all(words.attachments.map(uploaded));
  if (context) more.context_id = (await post("/api/contexts", context)).context.context_id;
  if (!isStillWanted()) throw new Refusal({ code: "taken_back", message: "It was taken back." });
  return post(path, { ...body, ...more }, { outlivesThePage: true });
}
