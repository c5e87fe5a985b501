// Uploading a draft's files. Each stays in this browser until the server has it, so any page can finish the job.

import { command, errorIn, newRequestId, Refusal, Unanswered } from "../lib/api.js";
import { announce } from "../lib/dom.js";

const ALREADY_THERE = 412;
const settled = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));
// This page's own, for a browser that keeps nothing.
const chosen = new Map();
const uploads = new Map();
let database;

function openDatabase() {
  const onupgradeneeded = ({ target }) => target.result.createObjectStore("files", { keyPath: "id" });
  const opening = settled(Object.assign(indexedDB.open(document.body.dataset.person), { onupgradeneeded }));
  // Signing out deletes it, which an open connection would hold up.
  return opening.then((opened) => Object.assign(opened, { onversionchange: () => opened.close() }));
}

const inStore = (work) => (database ??= openDatabase()).then((opened) => settled(work(opened.transaction("files", "readwrite").objectStore("files")))).catch(() => undefined);

// Returns what a draft holds of it.
export function keepFile(file) {
  const id = newRequestId();
  chosen.set(id, file);
  inStore((store) => store.put({ id, file }));
  return { id, name: file.name, media_type: file.type || "application/octet-stream", size: file.size };
}

export function forgetFile({ id }) {
  chosen.delete(id);
  if (id) inStore((store) => store.delete(id));
}

// fetch reports no progress for an upload.
function put({ upload_url: url, upload_headers: headers }, id, file) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("PUT", url);
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded, total }) => announce("uploading", { id, done: loaded / (total || 1) });
    request.onloadend = () => {
      const error = errorIn(request.responseText);
      if ([200, ALREADY_THERE].includes(request.status)) resolve();
      else reject(error ? new Refusal(error) : new Unanswered());
    };
    request.send(file);
  });
}

// Under one request id, every try from every tab makes the same file. Once its bytes are there, no address comes back.
async function upload({ id, name, media_type, size }) {
  const made = await command("/api/files", { name, media_type, size, request_id: `file/${id}` });
  if (made.upload_url) {
    const file = chosen.get(id) ?? (await inStore((store) => store.get(id)))?.file;
    if (!file) throw new Refusal({ code: "file_gone", message: `This browser no longer has “${name}”. Attach it again.` });
    await put(made, id, file);
  }
  forgetFile({ id });
  return made.file_id;
}

// Resolves to the file's id.
export function uploaded(attachment) {
  if (attachment.file_id) return Promise.resolve(attachment.file_id);
  if (!uploads.has(attachment.id)) {
    uploads.set(attachment.id, upload(attachment));
    uploads.get(attachment.id).catch(() => uploads.delete(attachment.id));
  }
  return uploads.get(attachment.id);
}
