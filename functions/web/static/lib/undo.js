// Undo is for the latest action that has one.

import { define } from "./actions.js";
import { report } from "./outcome.js";

let latest;

export const offerUndo = (action) => (latest = action);

define({
  async undo() {
    const action = latest;
    if (!action) return report("Nothing to undo.");
    latest = undefined;
    try {
      await action();
    } catch (error) {
      latest ??= action;
      throw error;
    }
  },
});
