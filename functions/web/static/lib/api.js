// Talking to the server.

import { withQuery } from "./address.js";
import { pause } from "./dom.js";
import { showTimes } from "./times.js";

const RETRY_PAUSES = [300, 1200];
const TIMEOUT = 20_000;
const SAME_ACTION_WITHIN = 120_000;
// Browsers allow 64 KB for all such requests together.
const LARGEST_TO_OUTLIVE = 20_000;

// A proxy or a captive portal may answer in Threadbox's place.
export function errorIn(text) {
  try {
    const { error } = JSON.parse(text);
    return typeof error.message === "string" ? error : undefined;
  } catch {
    return undefined;
  }
}

export class Refusal extends Error {
  expected = true;

  constructor({ code, message, field }) {
    super(message);
    Object.assign(this, { code, field });
  }
}

// No answer came, so a command may or may not have happened.
export class Unanswered extends Error {
  expected = true;

  constructor(reason) {
    super(reason ?? "Threadbox did not answer. Check your connection and try again.");
  }
}

// randomUUID needs HTTPS, and a phone may reach a laptop without it.
export const newRequestId = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

async function request(url, body, { outlivesThePage = false } = {}) {
  const json = JSON.stringify(body);
  const keepalive = outlivesThePage && new Blob([json]).size <= LARGEST_TO_OUTLIVE;
  const sending = body && { method: "POST", headers: { "content-type": "application/json" }, body: json, keepalive };
  let response, text;
  try {
    response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT), ...sending });
    text = await response.text();
  } catch {
    throw new Unanswered();
  }
  if (response.status === 401) location.reload();
  if (response.ok) return text;
  const error = errorIn(text);
  // None of these says anything about the request itself.
  if (response.status >= 500 || [401, 429].includes(response.status)) throw new Unanswered(error?.message);
  throw error ? new Refusal(error) : new Unanswered(`Something between you and Threadbox refused this, with the status ${response.status}.`);
}

export const query = async (path, parameters) => JSON.parse(await request(withQuery(path, parameters)));
export const post = async (path, body, options) => JSON.parse(await request(path, body, options));

export async function every(path, parameters) {
  const { items, next_cursor: cursor } = await query(path, { limit: 100, ...parameters });
  return cursor ? [...items, ...(await every(path, { ...parameters, cursor }))] : items;
}

export async function fragment(path, parameters, body) {
  const template = document.createElement("template");
  template.innerHTML = await request(withQuery(path, parameters), body);
  showTimes(template.content);
  return template.content;
}

// Retries carry the same request id, so they cannot do anything twice. So does the person's own next try.
const unanswered = new Map();

export async function command(path, body = {}) {
  const action = JSON.stringify([path, body]);
  const keyed = { request_id: unanswered.get(action) ?? newRequestId(), ...body };
  unanswered.delete(action);
  let failure;
  for (const milliseconds of [0, ...RETRY_PAUSES]) {
    if (milliseconds) await pause(milliseconds);
    try {
      return await post(path, keyed);
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
      failure = error;
    }
  }
  unanswered.set(action, keyed.request_id);
  setTimeout(() => unanswered.delete(action), SAME_ACTION_WITHIN);
  throw failure;
}
