// What this browser keeps for the person who is signed in. Every tab reads it afresh, so none holds a stale copy.

import { announce } from "./dom.js";

const prefix = `${document.body.dataset.person}/`;
// What a full store had no room for lasts as long as the page.
const overflow = new Map();

export const kept = (name) => JSON.parse(overflow.get(name) ?? localStorage.getItem(prefix + name));

export function keep(name, value) {
  overflow.delete(name);
  try {
    localStorage.setItem(prefix + name, JSON.stringify(value));
  } catch {
    overflow.set(name, JSON.stringify(value));
  }
}

export function forget(name) {
  overflow.delete(name);
  localStorage.removeItem(prefix + name);
  // That may have made room.
  for (const [other, value] of [...overflow]) keep(other, JSON.parse(value));
}

export const isOnlyInThisPage = (name) => overflow.has(name);

export function namesUnder(folder) {
  const stored = Object.keys(localStorage).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
  return [...new Set([...stored, ...overflow.keys()])].filter((name) => name.startsWith(`${folder}/`));
}

// It outlasts a reload and a change of page.
export const thisTab = (sessionStorage.tab ??= String(Math.random()));

addEventListener("storage", ({ key }) => key?.startsWith(prefix) && announce("kept-elsewhere", key.slice(prefix.length)));
// Leaving would lose what is only in this page.
addEventListener("beforeunload", (event) => overflow.size && event.preventDefault());
