// Giving and taking access: allowing a machine, recovering a group, and saying what an agent would lose.

import { define, run } from "../lib/actions.js";
import { every, query } from "../lib/api.js";
import { show } from "../lib/dialogs.js";
import { all, one, part, pause } from "../lib/dom.js";
import { redraw, submit } from "../lib/forms.js";
import { report } from "../lib/outcome.js";

const MOST_NAMED = 5;
// The machine is listed once it has collected its credential, which it tries every two seconds.
const COLLECTED_WITHIN = 3000;

function named(opening, threads) {
  const more = threads.length > MOST_NAMED ? ` and ${threads.length - MOST_NAMED} more` : "";
  return threads.length ? `${opening} ${threads.slice(0, MOST_NAMED).map(({ title }) => `“${title}”`).join(", ")}${more}.` : "";
}

async function whatEnds(agentPath, settings) {
  const { items } = await query(`${agentPath}/lost-threads`, settings);
  const questions = named("Its open questions are withdrawn in", items.filter(({ asks }) => asks));
  return [questions, named("It cannot finish its work in", items.filter(({ works }) => works))].filter(Boolean).join("\n\n");
}

define({
  async "save-agent"(form) {
    const groups = one("[data-unless-clears]:checked", form) && all('[data-list="group_ids"] :checked', form).map(({ value }) => value);
    const ends = await whatEnds(form.dataset.path, { group_ids: groups?.join(), may_read_all: String(form.elements.may_read_all.checked) });
    if (!ends || confirm(`${ends}\n\nSave anyway?`)) await run("command", form);
  },
  async "revoke-agent"(form) {
    form.dataset.question ??= form.dataset.confirm;
    const ends = await whatEnds(form.dataset.path.replace(/\/revoke$/, ""), { revoked: "true" });
    form.dataset.confirm = [form.dataset.question, ends].filter(Boolean).join("\n\n");
    await run("command", form);
  },
  async "find-machine"(form) {
    const [dialog, code] = [one("#machine"), form.elements.code.value];
    part("name", dialog).textContent = (await query("/api/machine-login", { code })).name;
    one("form", dialog).reset();
    one("form", dialog).elements.code.value = code;
    form.reset();
    show(dialog);
  },
  async "allow-machine"(form) {
    const { name } = await submit(form);
    form.closest("dialog").close();
    report(`Allowed: ${name}`);
    await pause(COLLECTED_WITHIN);
    await redraw();
  },
  async "find-orphaned-groups"() {
    const [dialog, groups] = [one("#orphaned"), await every("/api/orphaned-groups")];
    if (!groups.length) return report("Every group has a member.");
    one("ul", dialog).replaceChildren(...groups.map(({ id, name }) => {
      const row = one("template", dialog).content.cloneNode(true);
      one("bdi", row).textContent = name;
      one("form", row).dataset.path = `/api/groups/${id}/recover`;
      return row;
    }));
    return show(dialog);
  },
  async "recover-group"(form) {
    await submit(form);
    report(`Recovered: ${form.previousElementSibling.textContent}`);
    form.closest("li").remove();
    if (!one("#orphaned li")) one("#orphaned").close();
    await redraw();
  },
});
