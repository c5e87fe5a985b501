// Pairing a channel: showing the code until it has arrived.

import { define } from "../lib/actions.js";
import { command, every, fragment } from "../lib/api.js";
import { show } from "../lib/dialogs.js";
import { one, part, pause } from "../lib/dom.js";
import { redraw } from "../lib/forms.js";
import { report } from "../lib/outcome.js";

const LOOK_EVERY = 1500;
let choosing = Promise.resolve();

async function pairingOf(channel) {
  const found = (await every("/api/channels").catch(() => [])).find((each) => each.channel === channel);
  return found && !found.awaits_code && found.pairing;
}

// The code can still be sent once the dialog is closed, so this goes on until it has expired or another is shown.
async function watchForCode(dialog, channel, code, expiresAt) {
  while (Date.now() < expiresAt) {
    await pause(LOOK_EVERY);
    const pairing = await pairingOf(channel);
    if (one(".code", dialog).textContent !== code) return;
    if (pairing) {
      dialog.close();
      report(`Paired with ${pairing.label}`);
      return redraw();
    }
  }
  one(".problem", dialog).textContent = "This code has expired. Close this, and pair again.";
}

define({
  async pair(button) {
    const [channel, everyRequest] = [button.value, "everyRequest" in button.dataset];
    const { code, note, how, link_start: linkStart, expires_at: expiresAt } = await command(`/api/channels/${channel}/pair`, { every_request: everyRequest });
    const dialog = one("#pair");
    one("h2", dialog).textContent = button.ariaLabel;
    part("how", dialog).textContent = how;
    one(".code", dialog).textContent = code ?? note;
    const link = linkStart && code && linkStart + code;
    Object.assign(part("link", dialog), { hidden: !link, href: link || "#" });
    one(".qr-code", dialog).replaceChildren();
    const offer = Object.assign(part("every-request", dialog), { hidden: !("bot" in button.dataset) });
    Object.assign(one("input", offer), { value: channel, checked: everyRequest, defaultChecked: everyRequest });
    show(dialog);
    if (link) one(".qr-code", dialog).replaceWith(await fragment("/app/fragments/qr-code", {}, { link }));
    await watchForCode(dialog, channel, code, Date.parse(expiresAt));
  },
  // The server keeps the choice with the code. They go one at a time, so that the last is the one that holds.
  "choose-every-request"(box) {
    const { value: channel, checked } = box;
    const sending = choosing.then(async () => {
      await command(`/api/channels/${channel}/pair`, { every_request: checked, keep_code: true }, { keepalive: true });
      box.defaultChecked = checked;
    });
    choosing = sending.catch(() => (box.checked = box.defaultChecked));
    return sending;
  },
});
