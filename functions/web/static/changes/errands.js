// Asking the worker for something. Each request names the version of the changes that is on the screen.

import { define, run } from "../lib/actions.js";
import { command, query, Refusal } from "../lib/api.js";
import { show, showRendered } from "../lib/dialogs.js";
import { announce, one, pause } from "../lib/dom.js";
import { forget, keep, kept } from "../lib/storage.js";
import { closeChanges, expectNewerChanges, refresh, shownChanges } from "./view.js";

const LONGEST_QUOTE = 2000;
const LONGEST_PATH = 1000;
const FIRST_PAUSE = 150;
const LONGEST_PAUSE = 3000;

const pathTo = (verb) => `/api/threads/${shownChanges().dataset.threadId}/${verb}`;
const messageName = () => `commit-message/${shownChanges().dataset.threadId}`;

async function ask(verb, more = { revision: shownChanges().dataset.shown }) {
  try {
    return (await command(pathTo(verb), more)).errand;
  } finally {
    announce("acted");
    refresh().catch(() => announce("refresh-failed"));
  }
}

async function tell(post) {
  await command(pathTo("posts"), { ...post, keep_draft: true });
  announce("acted", { movesRows: true });
  await closeChanges();
}

define({
  async "ask-errand"({ value }) {
    if (value === "checks") return ask(value, {});
    await ask(value);
    return expectNewerChanges();
  },
  "discard-changes": () => confirm("Discard all of this thread’s changes? They are kept under a git ref, from which you can get them back.") && ask("discard"),
  "offer-landing"() {
    const box = one("#landing textarea");
    box.value = kept(messageName()) ?? box.value;
    show(one("#landing"));
  },
  async land(formOrButton) {
    const [form, name] = [formOrButton.closest("form"), messageName()];
    if (!form.reportValidity()) return;
    await ask("land", { revision: shownChanges().dataset.shown, how: formOrButton.value ?? "merge", message: form.elements.message.value });
    forget(name);
    form.closest("dialog").close();
    one("#changes")?.scrollTo(0, 0);
  },
  async "cancel-errand"({ value }) {
    await command(`/api/errands/${value}/cancel`);
    announce("acted");
  },
  "tell-the-agent": ({ value }) => tell({ body: value }),
  "send-failure"({ value }) {
    const { commentsOn, file } = shownChanges().dataset;
    const quote = [...one(".check-result pre").textContent].slice(-LONGEST_QUOTE).join("");
    const path = [...`the output of ${value}`].slice(0, LONGEST_PATH).join("");
    return tell({ comments: [{ post_id: commentsOn, file_id: file, path, quote, text: "The checks failed. Fix what they report." }] });
  },
  async "close-from-changes"() {
    await closeChanges();
    await run("close", one('#thread-heading [data-action="close"]'));
  },
  async "open-whole-file"(button) {
    const view = shownChanges();
    let errand = await ask("fetch-file", { path: button.closest(".diff-file").dataset.path });
    for (let wait = FIRST_PAUSE; view.isConnected && ["queued", "running"].includes(errand.status); wait = Math.min(wait * 1.5, LONGEST_PAUSE)) {
      await pause(wait);
      ({ errand } = await query(`/api/errands/${errand.errand_id}`));
    }
    if (errand.status === "failed") throw new Refusal({ message: errand.reason });
    if (view.isConnected) await showRendered(`/app/fragments/files/${errand.file_id}`, { post: view.dataset.commentsOn });
  },
});

document.addEventListener("input", ({ target }) => target.matches("#landing textarea") && keep(messageName(), target.value));
