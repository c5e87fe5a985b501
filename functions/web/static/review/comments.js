// Writing comments. Each is in the draft from its first letter, and all of them go in one reply.

import { define } from "../lib/actions.js";
import { show } from "../lib/dialogs.js";
import { all, counted, make, one, part, when } from "../lib/dom.js";
import { complain } from "../lib/outcome.js";
import { placeKey } from "../drafts/merge-drafts.js";
import { draftOf } from "../drafts/reply.js";
import { openThread } from "../thread/thread.js";
import { pick, pickedPlace } from "./picking.js";
import { linesOf, named } from "./places.js";

const MOST_COMMENTS = 50;
const MOST_BYTES = 24_000;
const ROOM_TO_WRITE = 500;
const FULL = "This reply has no room for more comments. Send these first.";
let writing;

const bytesOf = (comments) => new Blob([JSON.stringify(comments)]).size;

function keep({ thread, place }, text) {
  const draft = draftOf(thread);
  const before = draft.content.comments;
  const index = before.findIndex((each) => placeKey(each) === placeKey(place));
  const kept = text.trim() ? [{ ...place, text }] : [];
  const comments = index < 0 ? [...before, ...kept] : before.toSpliced(index, 1, ...kept);
  // Past the limit neither the draft nor the reply would be taken.
  const [box, fits] = [one("#comment textarea"), bytesOf(comments) <= Math.max(MOST_BYTES, bytesOf(before))];
  box.setCustomValidity(fits ? "" : "This reply has no room for so long a comment. Shorten it, and say the rest in the reply box.");
  if (!fits) return box.reportValidity();
  return draft.change({ comments });
}

function write(place) {
  const [dialog, { comments }] = [one("#comment"), draftOf(openThread()).content];
  const known = comments.find((each) => placeKey(each) === placeKey(place));
  if (!known && comments.length >= MOST_COMMENTS) return complain(`A reply holds ${MOST_COMMENTS} comments. Send these first.`);
  if (!known && bytesOf([...comments, place]) > MOST_BYTES - ROOM_TO_WRITE) return complain(FULL);
  one("textarea", dialog).setCustomValidity("");
  writing = { thread: openThread(), place };
  part("place", dialog).textContent = named(place);
  Object.assign(part("quote", dialog), { textContent: place.quote, className: place.line ? "exact" : "" });
  one("textarea", dialog).value = known?.text ?? "";
  getSelection().removeAllRanges();
  pick();
  return show(dialog);
}

function item(comment) {
  const button = make("button", { type: "button", title: "Edit this comment" }, make("small", { dir: "auto" }, named(comment) || comment.quote), make("bdi", {}, comment.text));
  button.addEventListener("click", () => write(comment));
  return make("li", {}, button);
}

function showComments(thread) {
  const { comments } = draftOf(thread)?.content ?? {};
  if (!comments) return;
  const list = one(".draft-comments", thread);
  if (list.dataset.shown !== JSON.stringify(comments)) list.replaceChildren(...comments.map(item));
  list.dataset.shown = JSON.stringify(comments);
  list.hidden = !comments.length;
  for (const line of all("[data-commented]")) delete line.dataset.commented;
  for (const line of comments.flatMap(linesOf)) line.dataset.commented = "";
  for (const done of all(".to-the-reply")) Object.assign(done, { hidden: !comments.length, textContent: `Back to my reply, with ${counted(comments.length, "comment")}` });
}

define({
  comment: () => write(pickedPlace()),
  "keep-comment": (form) => form.closest("dialog").close(),
  "discard-comment"(button) {
    keep(writing, "");
    button.closest("dialog").close();
  },
});

one("#comment")?.addEventListener("input", ({ target }) => keep(writing, target.value));
when("draft-shown", showComments);
when("asked-again", (follow) => writing && (writing.place = follow(writing.place)));
when("redrawn", (dialog) => ["attachment", "changes", "review"].includes(dialog.id) && showComments(openThread()));
