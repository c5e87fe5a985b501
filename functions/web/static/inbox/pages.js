// Loading a list, and further pages of its sections.

import { define } from "../lib/actions.js";
import { parameters, tab } from "../lib/address.js";
import { fragment } from "../lib/api.js";
import { all, announce, one } from "../lib/dom.js";
import { loadMore } from "../lib/show-more.js";

const load = (more) => fragment("/app/fragments/list", { ...parameters(), in: tab, ...more });
const sectionIn = (root, { dataset }) => one(`[data-section="${CSS.escape(dataset.section)}"]`, root);
const itemsOf = (section) => all(":scope > ul > li", section);
const moreOf = (section) => one(":scope > .more", section);

function identity(item) {
  const { thread, id } = (one(".row", item) ?? item).dataset;
  return id ?? thread;
}

async function appendPage(section) {
  const more = moreOf(section);
  const next = sectionIn(await load(JSON.parse(more.dataset.parameters)), section);
  const shown = new Set(itemsOf(section).map(identity));
  if (next) one("ul", section).append(...itemsOf(next).filter((item) => !shown.has(identity(item))));
  more.replaceWith((next && moreOf(next)) ?? "");
}

// With `like`, each section has at least as many rows as it has there.
export async function loadList(like) {
  const fresh = await load();
  for (const shown of like ? all("[data-section]", like) : []) {
    const section = sectionIn(fresh, shown);
    while (section && moreOf(section) && itemsOf(section).length < itemsOf(shown).length) await appendPage(section);
  }
  return fresh;
}

export function foldLike(shown, fresh) {
  for (const section of all("details[data-section]", shown)) sectionIn(fresh, section)?.toggleAttribute("open", section.open);
}

define({
  "more-rows": (button) =>
    loadMore(button, async () => {
      await appendPage(button.parentElement);
      announce("rows-shown");
    }),
});
