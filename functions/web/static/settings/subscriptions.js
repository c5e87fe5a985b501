// Making a subscription, whose secret is shown once.

import { define } from "../lib/actions.js";
import { show } from "../lib/dialogs.js";
import { one } from "../lib/dom.js";
import { redraw, submit } from "../lib/forms.js";

define({
  async subscribe(form) {
    const { secret, note } = await submit(form);
    one("#secret .copyable").textContent = secret ?? note;
    show(one("#secret"));
    await redraw();
  },
});
