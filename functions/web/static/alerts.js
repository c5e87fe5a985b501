// The page's side of the service worker: registering it, and having it close the alerts that have been read.

import { announce, when } from "./lib/dom.js";

// Browsers offer service workers only over HTTPS and on loopback.
const workers = navigator.serviceWorker;
const tidy = () => document.hidden || workers?.ready.then(({ active }) => active.postMessage("tidy"));

workers?.register(new URL("service-worker.js", document.querySelector("script").src), { scope: "/" });
workers?.addEventListener("message", () => announce("pushed"));
workers?.startMessages();
when("acted", tidy);
when("changed", tidy);
document.addEventListener("visibilitychange", tidy);
tidy();
