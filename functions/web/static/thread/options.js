// An agent's model, effort and mode, in a thread's dialog and in the composer.

import { define } from "../lib/actions.js";
import { command } from "../lib/api.js";
import { showRendered } from "../lib/dialogs.js";
import { announce, one, part } from "../lib/dom.js";
import { openThread } from "./thread.js";

export function showOptions(root) {
  const [mode, model, effort] = ["mode", "model", "effort"].map((name) => one(`[name="${name}"]`, root));
  if (mode) {
    const { detail = "", asks } = mode.selectedOptions[0]?.dataset ?? {};
    part("mode-detail", root).textContent = detail;
    part("unasked", root).hidden = asks !== undefined;
  }
  if (!model) return;
  const [efforts, chosen] = [JSON.parse(model.selectedOptions[0]?.dataset.efforts ?? "[]"), effort.value];
  if ([...effort.options].map(({ value }) => value).filter(Boolean).join() === efforts.join()) return;
  effort.replaceChildren(new Option("Its usual", ""), ...efforts.map((each) => new Option(each, each, false, each === chosen)));
  effort.closest("label").hidden = !efforts.length;
}

let changed;
document.addEventListener("input", ({ target }) => {
  if (!target.closest(".agent-options")) return;
  changed = target;
  showOptions(target.closest(".agent-options"));
}, { capture: true });

const openOptions = () => showRendered(`/app/fragments/threads/${openThread().dataset.thread}/options`);

// One at a time, so that the last choice is also the last to arrive.
let saving = Promise.resolve();

define({
  "open-options": openOptions,
  async "save-options"(form) {
    const field = changed;
    const choice = { agent_options: { [field.name]: field.value } };
    saving = saving.catch(() => {}).then(() => command(form.dataset.path, choice));
    try {
      await saving;
      field.dataset.saved = choice.agent_options[field.name];
      announce("acted");
    } catch (error) {
      field.value = field.dataset.saved ?? [...field.options].find((each) => each.defaultSelected)?.value;
      showOptions(form);
      throw error;
    }
  },
});
