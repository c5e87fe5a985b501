// Shows a page of our own when the server cannot be reached. Nobody's threads are ever cached.

const CACHE = "offline";
const PAGE = "/static/offline/offline.html";
const FILES = [PAGE, "/static/offline/app.css", "/static/offline/logo.svg"];

addEventListener("install", (event) => {
  // Chromium drops a request that is still passing through here when its page closes.
  event.addRoutes?.({ condition: { urlPattern: { pathname: "/api/*" } }, source: "network" });
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(FILES)).then(() => skipWaiting()));
});

addEventListener("fetch", (event) => {
  const path = new URL(event.request.url).pathname;
  if (FILES.includes(path)) event.respondWith(caches.match(path).then((cached) => cached ?? fetch(event.request)));
  else if (event.request.mode === "navigate" && path.startsWith("/app")) event.respondWith(fetch(event.request).catch(() => caches.match(PAGE)));
});
