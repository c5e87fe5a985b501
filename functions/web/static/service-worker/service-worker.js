// Runs without a page. Not every browser has modules here, so its parts are plain scripts.

importScripts("worker-offline.js", "worker-push.js");
