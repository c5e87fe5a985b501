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

define({
  "edit-command"(button) {
    const place = button.closest(".approval");
    if (!reconsider(place.dataset)) return complain("Too late to edit: your decision has been sent.");
    const input = JSON.parse(button.dataset.input);
    editing = { place, input, draft: new Draft(`command/${place.dataset.post}/${place.dataset.key}`, { body: input.command }) };
    keepIn(editing.draft, one("#edit-command textarea"));
    return show(one("#edit-command"));
  },
  "allow-as-edited"(form) {
    const { place, input, draft } = editing;
    // Another tab may have decided it meanwhile.
    if (!reconsider(place.dataset)) return complain("Too late to edit: your decision has been sent.");
    const command = form.elements.command.value;
    decide([{ place, choice: "Allow", edit: { input: { ...input, command }, draft: draft.name, words: { body: command } } }]);
    draft.finish();
    return form.closest("dialog").close();
  },
});
