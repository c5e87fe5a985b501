// Changing a command before allowing it.

import { define } from "../lib/actions.js";
import { show } from "../lib/dialogs.js";
import { one } from "../lib/dom.js";
import { complain } from "../lib/outcome.js";
import { Draft } from "../drafts/draft.js";
import { keepIn } from "../drafts/kept-words.js";
import { decide, reconsider } from "./decisions.js";

// Fixed when the dialog opens, so that nothing which arrives meanwhile changes what is answered.
let editing;

const draftNameOf = ({ dataset }) => `command/${dataset.post}/${dataset.key}`;
export const hasEditedCommand = (place) => !new Draft(draftNameOf(place)).isUntouched;

define({
  "edit-command"(button) {
    const place = button.closest(".approval");
    if (!reconsider(place.dataset)) return complain("Too late to edit: your decision has been sent.");
    const input = JSON.parse(button.dataset.input);
    editing = { place, input, draft: new Draft(draftNameOf(place), { body: input.command }) };
    keepIn(editing.draft, one("#edit-command textarea"));
    return show(one("#edit-command"));
  },
  "discard-edited-command"(button) {
    editing.draft.finish();
    button.closest("dialog").close();
  },
  "allow-as-edited"(form) {
    const [{ place, input, draft }, command] = [editing, form.elements.command.value];
    // Another tab may have decided it meanwhile.
    if (!reconsider(place.dataset)) return complain("Too late to edit: your decision has been sent.");
    decide([{ place, choice: "Allow", edit: { input: { ...input, command }, draft: draft.name, words: { body: command } } }]);
    draft.finish();
    return form.closest("dialog").close();
  },
});
