// Connecting an agent, signing in another device, and what an admin does with people.

import { define } from "../lib/actions.js";
import { command, every, fragment } from "../lib/api.js";
import { show } from "../lib/dialogs.js";
import { all, one, part, pause } from "../lib/dom.js";
import { redraw, submit } from "../lib/forms.js";
import { report } from "../lib/outcome.js";

const LOOK_EVERY = 1500;
const LOOPBACK = /^(localhost|127\.|\[::1\])/;
let connecting;

function showConnectStep(made) {
  one("#connect form").hidden = made;
  part("made", one("#connect")).hidden = !made;
}

async function showLink(title, { link, code, note }) {
  const dialog = one("#link");
  one("h2", dialog).textContent = title;
  one(".copyable", dialog).textContent = link ?? note;
  one(".code", dialog).textContent = code;
  part("code", dialog).hidden = !code;
  part("loopback", dialog).hidden = !link || !LOOPBACK.test(new URL(link).host);
  one(".qr-code", dialog).replaceChildren();
  show(dialog);
  if (link) one(".qr-code", dialog).replaceWith(await fragment("/app/fragments/qr-code", {}, { link }));
  await redraw();
}

const browsers = async () => (await every("/api/tokens")).filter((token) => token.kind === "browser");

// The link is used on another device, so only asking shows when.
async function closeWhenSignedIn(known) {
  const dialog = one("#link");
  const shown = one(".copyable", dialog).textContent;
  const showing = () => dialog.open && one(".copyable", dialog).textContent === shown;
  while (showing()) {
    await pause(LOOK_EVERY);
    const arrived = (await browsers().catch(() => [])).find((token) => !known.some((each) => each.token_id === token.token_id));
    if (arrived && showing()) {
      dialog.close();
      report(`Signed in: ${arrived.label}`);
    }
  }
}

// Sign-ins, people and devices change elsewhere, and no feed tells of it.
const catchUp = () => document.hidden || !one("#settings") || redraw(one("#settings")).catch(() => {});
document.addEventListener("visibilitychange", catchUp);
one("#link")?.addEventListener("close", catchUp);

define({
  // For an agent that exists, it makes another token: the first was never kept.
  connect(button) {
    const form = one("#connect form");
    connecting = button.dataset.agent;
    form.reset();
    one(".field", form).hidden = Boolean(connecting);
    one("button", form).textContent = connecting ? "Make a new token" : "Create agent";
    showConnectStep(false);
    show(one("#connect"));
  },
  async "create-agent"(form) {
    const client = one('[name="client"]:checked', form);
    const name = form.elements.name.value.trim() || (client.value === "other" ? "Agent" : client.parentElement.textContent);
    const { token, note } = await (connecting ? command("/api/tokens", { agent_id: connecting }) : command("/api/agents", { name }));
    for (const how of all("#connect [data-client]")) {
      how.hidden = how.dataset.client !== client.value;
      if (!how.hidden) one("#connect .copyable").textContent = token ? how.dataset.text.replace("$TOKEN", token) : note;
    }
    showConnectStep(true);
    one('#connect [data-action="copy"]').focus();
    await redraw();
  },
  async "new-link"() {
    const [known, made] = await Promise.all([browsers(), command("/api/sign-in-links")]);
    await showLink("Sign in on another device", made);
    await closeWhenSignedIn(known);
  },
  async invite(form) {
    const invited = await submit(form);
    await showLink(`Give this to ${invited.person.name}`, invited);
  },
  async "link-for-person"(form) {
    await showLink(`Give this to ${form.dataset.name}`, await submit(form));
  },
  async inspect(form) {
    location.assign(`/app/inspections/${(await submit(form)).inspection.inspection_id}`);
  },
});
