// The controls above a list. Their values live in the address, so a reload or a link keeps them.

import { define, run } from "../lib/actions.js";
import { change, parameters, withQuery } from "../lib/address.js";
import { all, one } from "../lib/dom.js";
import { refreshList } from "./list.js";

const AFTER_TYPING = 150;
const DEFAULTS = { order: "sections", view: "open" };
let timer;

function apply(values) {
  const before = location.search;
  change(values);
  for (const link of all("[data-scoped]")) link.href = withQuery(link.pathname, { scope: parameters().scope });
  if (location.search !== before) return refreshList({ anew: true });
}

define({
  filter(form) {
    clearTimeout(timer);
    const chosen = [...new FormData(form)].map(([name, value]) => [name, value === DEFAULTS[name] ? "" : value.trim()]);
    const hide = all("[data-source]:not(:checked)", form).map((each) => each.dataset.source).join(" ");
    return apply({ archived: "", ...Object.fromEntries(chosen), hide });
  },
  "choose-project": (link) => apply({ project: link.dataset.project }),
});

one("#filters")?.addEventListener("input", ({ target, currentTarget: form }) => {
  clearTimeout(timer);
  if (target.type === "search") timer = setTimeout(() => run("filter", form), AFTER_TYPING);
});
