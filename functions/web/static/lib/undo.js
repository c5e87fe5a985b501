// Undo takes back the person's actions, the latest first.

import { define } from "./actions.js";
import { report } from "./outcome.js";

const stack = [];

// Returns a function that takes the offer back, for an action that came to nothing.
export function offerUndo(action) {
  stack.push(action);
  return () => stack.includes(action) && stack.splice(stack.indexOf(action), 1);
}

// What cannot be undone still has its place, or Undo would reach past it to something that the person has forgotten.
export const noUndo = (why) => offerUndo(() => report(why));

define({
  async undo() {
    const action = stack.pop();
    if (!action) return report("Nothing to undo.");
    try {
      await action();
    } catch (error) {
      if (!error.code) stack.push(action);
      throw error;
    }
  },
});
