// Reading approvals whole in a dialog, and deciding several together.

import { define } from "../lib/actions.js";
import { showRendered } from "../lib/dialogs.js";
import { all, counted, one, part, when } from "../lib/dom.js";
import { replyDraft } from "../drafts/draft.js";
import { joined } from "../drafts/merge-drafts.js";
import { heardFromServer } from "../drafts/other-devices.js";
import { stopSelecting, targets } from "../inbox/selection.js";
import { decide, isDecided, isOn } from "./decisions.js";
import { hasEditedCommand } from "./edit-command.js";
import { readPicks, showPick } from "./picks.js";
import { isSteady } from "./steady-buttons.js";

const MOST_REVIEWED = 100;

const undecided = (dialog) => all(".approval[data-draft]", dialog);
const choiceFor = (approval) => one(".segments :checked", approval).value;
const chosen = (dialog) => undecided(dialog).map((place) => ({ place, choice: choiceFor(place) })).filter(({ choice }) => choice !== "Skip");

function choose(approval, choice) {
  const option = one(`.segments [value="${choice}"]`, approval);
  if (option) option.checked = true;
}

function showCounts(dialog) {
  const button = one('[data-action="decide-reviewed"]', dialog);
  if (!button) return;
  const counts = ["Allow", "Deny"].map((verb) => [verb, chosen(dialog).filter(({ choice }) => choice === verb).length]).filter(([, count]) => count);
  button.textContent = counts.map(([verb, count], index) => `${index ? verb.toLowerCase() : verb} ${count}`).join(", ") || "All are skipped";
  button.disabled = !counts.length;
}

// What the person has written in its thread that no decision here would carry. It may be a condition.
function wordsLeftOut(approval, { body, answers, comments }) {
  const shown = all(".approval", approval.closest("dialog"));
  const elsewhere = [...answers, ...comments].filter((each) => !shown.some((other) => isOn(other.dataset)(each)));
  return joined(body, ...elsewhere.map(({ text }) => text)).trim();
}

function showWords(approval, content) {
  const [{ length }, leftOut] = [content.comments.filter(isOn(approval.dataset)), wordsLeftOut(approval, content)];
  const notes = [
    length && `Deny takes your ${counted(length, "comment")} along.`,
    leftOut && `Your unsent reply in this thread does not go with a decision: “${leftOut}”`,
    hasEditedCommand(approval) && "You have edited this command in its thread. Allow here runs it as it was asked.",
  ];
  part("words", approval).textContent = notes.filter(Boolean).join(" ");
}

// What the person has written in its thread decides where an approval starts.
function takeUp(approval) {
  const { thread } = approval.dataset;
  heardFromServer(thread, JSON.parse(approval.dataset.draft));
  const draft = replyDraft(thread);
  const { answers, comments } = draft.content;
  if (isDecided(approval.dataset)) approval.inert = true;
  if (approval.inert || wordsLeftOut(approval, draft.content) || hasEditedCommand(approval)) choose(approval, "Skip");
  else if ([...answers, ...comments].some(isOn(approval.dataset))) choose(approval, "Deny");
  draft.watch(approval, () => {
    showPick(approval, draft.content);
    showWords(approval, draft.content);
  });
  one(".own-words > input", approval).addEventListener("input", () => {
    readPicks(approval, draft);
    choose(approval, "Deny");
  });
}

define({
  "decide-reviewed"(button) {
    if (!isSteady(button)) return;
    decide(chosen(button.closest("dialog")));
    button.closest("dialog").close();
    stopSelecting();
  },
  "choose-deny-for-all"(button) {
    for (const approval of undecided(button.closest("dialog"))) if (!approval.inert) choose(approval, "Deny");
    showCounts(button.closest("dialog"));
  },
  review: () => showRendered("/app/fragments/review", {}, { thread_ids: targets().slice(0, MOST_REVIEWED) }),
  "read-whole"(link) {
    const { post, key } = link.closest(".approval").dataset;
    return showRendered("/app/fragments/review", {}, { post_id: post, key });
  },
});

when("redrawn", (dialog) => {
  if (dialog.id !== "review") return;
  undecided(dialog).forEach(takeUp);
  dialog.addEventListener("input", () => showCounts(dialog));
  showCounts(dialog);
});
