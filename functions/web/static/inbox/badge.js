// How many rows need the person: in the tab's title, the app's badge and the Inbox tab.

import { every } from "../lib/api.js";
import { announce, one, when } from "../lib/dom.js";

const title = document.title;
let latestLoad = 0;

function show(unread) {
  one("#unread").textContent = unread || "";
  document.title = unread ? `(${unread}) ${title}` : title;
  navigator.setAppBadge?.(unread).catch(() => {});
}

async function refresh() {
  const thisLoad = ++latestLoad;
  const projects = await every("/api/inbox/projects");
  if (thisLoad === latestLoad) show(projects.reduce((sum, project) => sum + project.unread, 0));
}

show(Number(one("#unread").textContent));
// A hidden tab follows no changes, but it does hear of pushes.
for (const name of ["changed", "pushed"]) when(name, () => refresh().catch(() => announce("refresh-failed")));
