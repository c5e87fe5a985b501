// Runs on the sign-in page of a browser that has been signed out, and removes all that it kept for that person.

const { person } = document.currentScript.dataset;

for (const key of Object.keys(localStorage)) if (key.startsWith(`${person}/`)) localStorage.removeItem(key);
indexedDB.deleteDatabase(person);
globalThis.caches?.delete("unsent");
