// Sending a message whose earlier version may have arrived without an answer.

import { command, newRequestId, Unanswered } from "../lib/api.js";

// `unanswered` lists the earlier tries, which share one request id. `remember` gets the new list before anything is sent.
// Returns the result, or `earlier` if another version turns out to have arrived in its place.
export async function sendOnce(path, message, unanswered = [], remember) {
  const attempt = { path, body: { ...message, request_id: unanswered[0]?.body.request_id ?? newRequestId() } };
  const others = unanswered.filter((each) => JSON.stringify(each) !== JSON.stringify(attempt));
  remember([...others, attempt]);
  for (const each of [attempt, ...others]) {
    try {
      const result = await command(each.path, each.body);
      remember([]);
      return each === attempt ? result : { earlier: result.post };
    } catch (error) {
      if (error.code === "request_id_reused") continue;
      if (!(error instanceof Unanswered)) remember(others);
      throw error;
    }
  }
  // Another tab spent the id.
  return sendOnce(path, message, [], remember);
}

export const EARLIER_ARRIVED = "Your earlier version did arrive, and may have been read. Send corrects it.";

export const correct = (post, { body, mentions, attachment_ids }) =>
  command(`/api/posts/${post.post_id}`, { body, mentions, attachment_ids, expected_revision_id: post.current_revision_id });
