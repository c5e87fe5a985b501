// A form that edits something sends only what the person changed, laid over what is stored now.

import { Refusal } from "../lib/api.js";
import { all, one } from "../lib/dom.js";

const FIELDS = "input, select, textarea";
const LONGEST_QUOTED = 200;
// For each field, the other change that the person has been told of. Saving again replaces it.
const told = new WeakMap();

export const commaList = (text) => text.split(",").map((each) => each.trim()).filter(Boolean);
const stateOf = (field) => (field.type === "checkbox" ? field.checked : field.value);
const groupOf = (field) => Object.values(field.closest("[data-object], [data-list]")?.dataset ?? {})[0];
const keyOf = (field) => [groupOf(field), field.name || field.dataset.unlessClears || field.value].join();
const fieldsOf = (form) => new Map(all(FIELDS, form).map((field) => [keyOf(field), field]));

export function asDrawn(form) {
  // Imported, because a form that is still in a template's document ignores reset().
  const copy = document.importNode(form, true);
  copy.reset();
  return copy;
}

// Each side's additions and removals both hold.
function mergedList(drawn, mine, theirs) {
  const removed = drawn.filter((each) => !mine.includes(each));
  return [...new Set([...theirs.filter((each) => !removed.includes(each)), ...mine.filter((each) => !drawn.includes(each))])];
}

function clash(mine, theirs) {
  told.set(mine, theirs.value);
  const shown = (theirs.selectedOptions?.[0]?.text ?? theirs.value).slice(0, LONGEST_QUOTED);
  return `${mine.closest("label").firstChild.textContent.trim()} was ${shown ? `changed to “${shown}”` : "emptied"} meanwhile.`;
}

// Repeats the person's edits in the same form, freshly drawn. Refuses once where both changed one field.
export function carryEdits(form, fresh) {
  const [drawn, stored, clashes] = [fieldsOf(asDrawn(form)), fieldsOf(fresh), []];
  for (const [key, mine] of fieldsOf(form)) {
    const [before, theirs] = [stateOf(drawn.get(key)), stored.get(key)];
    if (!theirs || stateOf(mine) === before) continue;
    // A change to quiet hours' start is meant to apply, even if they were turned off elsewhere.
    const toggle = `[data-unless-clears="${groupOf(mine)}"]`;
    if (one(toggle, form)?.checked) one(toggle, fresh).checked = true;
    if (mine.type === "checkbox") theirs.checked = mine.checked;
    else if ("commas" in mine.dataset) theirs.value = mergedList(...[before, mine.value, theirs.value].map(commaList)).join();
    else {
      if (![before, mine.value, told.get(mine)].includes(theirs.value)) clashes.push(clash(mine, theirs));
      // A choice that has gone is for the server to refuse. Without its option it would read as "none".
      theirs.add?.(new Option("", mine.value));
      theirs.value = mine.value;
    }
  }
  if (clashes.length) throw new Refusal({ message: `${clashes.join(" ")} Nothing was saved. Save again to use yours instead.` });
}

export function difference({ clear: cleared = [], ...before }, { clear = [], ...after }) {
  const changed = Object.entries(after).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]));
  const emptied = clear.filter((name) => !cleared.includes(name));
  return Object.fromEntries(emptied.length ? [...changed, ["clear", emptied]] : changed);
}
