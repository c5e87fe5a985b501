// What this browser keeps for the person who is signed in.

const keyOf = (name) => `${document.body.dataset.person}/${name}`;

export const kept = (name) => JSON.parse(localStorage.getItem(keyOf(name)));
export const keep = (name, value) => localStorage.setItem(keyOf(name), JSON.stringify(value));
export const forget = (name) => localStorage.removeItem(keyOf(name));
