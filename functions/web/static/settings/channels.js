// Pairing a channel: showing the code until it has arrived.

import { define } from "../lib/actions.js";
import { command, every } from "../lib/api.js";
import { show } from "../lib/dialogs.js";
import { one, part, pause } from "../lib/dom.js";
import { redraw } from "../lib/forms.js";
import { report } from "../lib/outcome.js";

const LOOK_EVERY = 1500;

async function pairingOf(channel) {
  const found = (await every("/api/channels").catch(() => [])).find((each) => each.channel === channel);
  return found && !found.awaits_code && found.pairing;
}

define({
  async pair(button) {
    const { code, note, how, expires_at: expiresAt } = await command(`/api/channels/${button.value}/pair`);
    const dialog = one("#pair");
    one("h2", dialog).textContent = button.ariaLabel;
    part("how", dialog).textContent = how;
    one(".code", dialog).textContent = code ?? note;
    show(dialog);
    while (dialog.open && one(".code", dialog).textContent === code) {
      await pause(LOOK_EVERY);
      const pairing = await pairingOf(button.value);
      if (pairing) {
        dialog.close();
        report(`Paired with ${pairing.label}`);
      } else if (Date.now() > Date.parse(expiresAt)) {
        one(".problem", dialog).textContent = "This code has expired. Close this, and pair again.";
      }
    }
    await redraw();
  },
});
