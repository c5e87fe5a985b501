// An answer from a push's button that got no reply waits in a cache, the only store that the service worker shares.

import { when } from "../lib/dom.js";
import { accept, entryOf } from "./outbox.js";

async function adopt() {
  // Without HTTPS there are no caches, and no pushes either.
  if (!(await globalThis.caches?.has("unsent"))) return;
  const cache = await caches.open("unsent");
  for (const request of await cache.keys()) {
    const entry = await (await cache.match(request))?.json();
    if (entry && !entryOf(entry.id)) accept(entry);
    await cache.delete(request);
  }
}

when("pushed", adopt);
addEventListener("pageshow", adopt);
document.addEventListener("visibilitychange", () => document.hidden || adopt());
