// Retrying or dismissing a failed round from its row.

import { define } from "../lib/actions.js";
import { command } from "../lib/api.js";
import { announce } from "../lib/dom.js";
import { report } from "../lib/outcome.js";
import { noUndo } from "../lib/undo.js";
import { putBack, titleOf } from "./rows.js";

async function change(button, verb, outcome) {
  const id = button.closest(".row").dataset.thread;
  const title = titleOf(id);
  await command(`/api/threads/${id}/${verb}`);
  putBack([id]);
  announce("acted", { movesRows: true });
  noUndo(`That cannot be undone. Open “${title}” to retry or cancel its work.`);
  report(`${outcome} “${title}”.`);
}

define({
  "retry-row": (button) => change(button, "retry", "Retrying"),
  "dismiss-row": (button) => change(button, "cancel", "Dismissed the failure in"),
});
