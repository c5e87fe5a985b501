// Making a subscription, whose secret is shown once.

import { define } from "./actions.js";
import { show } from "./dialogs.js";
import { one } from "./dom.js";
import { redraw, submit } from "./forms.js";

define({
  async subscribe(form) {
    const { secret, note } = await submit(form);
    one("#secret .copyable").textContent = secret ?? note;
    show(one("#secret"));
    await redraw();
  },
});
