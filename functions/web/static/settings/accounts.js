// Connecting an agent, signing in another device, and what an admin does with people.

import { define } from "../lib/actions.js";
import { command, fragment } from "../lib/api.js";
import { show } from "../lib/dialogs.js";
import { all, one, part } from "../lib/dom.js";
import { redraw, submit } from "../lib/forms.js";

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
  "new-link": async () => showLink("Sign in on another device", await command("/api/sign-in-links")),
  async invite(form) {
    const invited = await submit(form);
    await showLink(`Give this to ${invited.person.name}`, invited);
  },
  async inspect(form) {
    location.assign(`/app/inspections/${(await submit(form)).inspection.inspection_id}`);
  },
});
