// What a comment is about: selected words, a tapped part of a plan, or tapped lines.

import { all, one } from "../lib/dom.js";

const LONGEST_QUOTE = 2000;
const LONGEST_PATH = 1000;
export const LINE = ".diff > :is(.added, .removed, .same):not(.twin)";
const COMMENTABLE = ":is(.post[data-seq], [data-comments-on], #review .approval) :is(.prose, .diff, .exact.block)";

const cut = (text, length) => ([...text].length > length ? `${[...text].slice(0, length - 1).join("")}…` : text);
const elementOf = (node) => (node.nodeType === Node.ELEMENT_NODE ? node : node.parentElement);

// Comments go into the open thread's reply, and a post's id starts with its thread's.
export const isCommentable = (element) => Boolean(one(".reply") && element.closest(COMMENTABLE) && sourceOf(element).post_id?.startsWith(`${one(".thread").dataset.thread}.`));

function sourceOf(element) {
  const { commentsOn, file, name } = element.closest("[data-comments-on]")?.dataset ?? {};
  const { post, key } = element.closest(".approval, .post")?.dataset ?? {};
  return { post_id: file ? commentsOn : post, key, file_id: file, path: name };
}

export function linesBetween(first, last) {
  const lines = all(LINE, first.closest(".diff-file"));
  const ends = [lines.indexOf(first), lines.indexOf(last)];
  return lines.slice(Math.min(...ends), Math.max(...ends) + 1);
}

export function ofLines(lines) {
  const removed = lines.every((line) => line.matches(".removed"));
  const numbers = lines.map((line) => Number(line.dataset[removed ? "old" : "new"])).filter(Boolean);
  const source = sourceOf(lines[0]);
  const path = lines[0].closest(".diff-file").dataset.path || source.path;
  const quote = cut(lines.map((line) => line.textContent).join("").trimEnd(), LONGEST_QUOTE);
  // A loose diff's numbers may run backwards.
  const [line, last] = [numbers[0], numbers.at(-1)];
  return { ...source, path: path && cut(path, LONGEST_PATH), line, end_line: last > line ? last : undefined, removed: removed && Boolean(line), quote };
}

export const ofWords = (element, words) => ({ ...sourceOf(element), quote: cut(words.trim(), LONGEST_QUOTE) });

// A triple click ends at the very start of the next line.
function isSelectedIn(line, range) {
  if (!line.contains(range.endContainer)) return range.intersectsNode(line);
  const within = range.cloneRange();
  within.setStart(line, 0);
  return Boolean(String(within));
}

export function ofSelection() {
  const selection = getSelection();
  if (!String(selection).trim()) return undefined;
  const { startContainer, endContainer } = selection.getRangeAt(0);
  const [start, end] = [startContainer, endContainer].map(elementOf);
  if (!isCommentable(start)) return undefined;
  const lines = start.closest(LINE) && all(LINE, start.closest(".diff-file")).filter((line) => isSelectedIn(line, selection.getRangeAt(0)));
  if (lines?.length) return ofLines(lines);
  // A triple click ends just beyond its paragraph, but a quote never runs on into another post or approval.
  const runsOn = end.closest(".approval, .post") && end.closest(".approval, .post") !== start.closest(".approval, .post") && selection.getRangeAt(0).endOffset;
  return runsOn ? undefined : ofWords(start, String(selection));
}

export function named({ path, line, end_line: last, removed }) {
  const lines = line && `${removed ? "removed " : ""}${last ? `lines ${line} to ${last}` : `line ${line}`}`;
  return [path, lines].filter(Boolean).join(", ");
}

// Those on the page that a comment is about.
export function linesOf({ post_id: post, key, file_id: file, path, line, end_line: last, removed }) {
  const root = file ? `[data-file="${CSS.escape(file)}"]` : `[data-post="${CSS.escape(post)}"]${key ? `[data-key="${CSS.escape(key)}"]` : ""}`;
  const files = line ? all(`${root} .diff-file`).filter((each) => each.dataset.path === (path ?? "")) : [];
  const isWithin = ({ dataset }) => dataset[removed ? "old" : "new"] >= line && dataset[removed ? "old" : "new"] <= (last ?? line);
  return files.flatMap((each) => all(LINE, each).filter(isWithin));
}
