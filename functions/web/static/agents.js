// The Agents tab. No feed reports its changes, so it is fetched whenever the page looks for news.

import { define } from "./lib/actions.js";
import { command, fragment } from "./lib/api.js";
import { announce, one, when } from "./lib/dom.js";
import { swapLiveParts } from "./lib/in-place.js";

let latest = Promise.resolve();
let isWaiting = false;

when("looked", () => {
  if (!one("#agent-lists") || isWaiting) return;
  isWaiting = true;
  latest = latest.then(async () => {
    isWaiting = false;
    swapLiveParts(await fragment("/app/fragments/agents"));
  }).catch(() => announce("refresh-failed"));
});

define({
  async "open-conversation"({ value }) {
    const { thread } = await command(`/api/conversations/${value}/open`);
    location.assign(`/app/threads/${thread.thread_id}`);
  },
});
