// A chosen file stays in this browser until it is uploaded or removed, so leaving in mid-upload loses nothing.

const settled = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));
let database;

// A browser that keeps nothing still uploads.
async function inStore(work) {
  database ??= settled(Object.assign(indexedDB.open(document.body.dataset.person), {
    onupgradeneeded: ({ target }) => target.result.createObjectStore("files", { keyPath: "id" }),
  }));
  return database.then((opened) => settled(work(opened.transaction("files", "readwrite").objectStore("files")))).catch(() => undefined);
}

export const keepFile = (draft, id, file) => inStore((store) => store.put({ draft, id, file }));
export const forgetFile = (id) => inStore((store) => store.delete(id));
export const keptFiles = async (draft) => ((await inStore((store) => store.getAll())) ?? []).filter((each) => each.draft === draft);
