// Turning pushes on in this browser, and saying why where it cannot be done.

import { define } from "../lib/actions.js";
import { command, query, Refusal } from "../lib/api.js";
import { one, part, when } from "../lib/dom.js";
import { redraw } from "../lib/forms.js";
import { report } from "../lib/outcome.js";

const TEST_TAKES = 3000;
let serverKey;

function obstacle() {
  if (!isSecureContext) return "Browsers offer push only over HTTPS. Reach Threadbox through a tunnel, or run it on AWS.";
  if ("PushManager" in window) return Notification.permission === "denied" && "Notifications are blocked for this site. Allow them in the browser’s settings.";
  return navigator.standalone === false ? "On an iPhone or iPad, add Threadbox to the Home Screen and open it from there." : "This browser cannot receive pushes.";
}

function show() {
  const row = one("#this-device");
  if (!row) return;
  part("obstacle", row).textContent = obstacle() || "";
  one("button", row).disabled = Boolean(obstacle());
  // Fetched ahead, because Safari subscribes only straight from a tap.
  if (!obstacle()) (serverKey ??= query("/api/push-key")).catch(() => (serverKey = undefined));
}

async function subscribe({ pushManager }, applicationServerKey) {
  const options = { userVisibleOnly: true, applicationServerKey };
  // One that the browser still holds may have expired, or be for another Threadbox's key.
  await (await pushManager.getSubscription())?.unsubscribe();
  return pushManager.subscribe(options).catch(() => {
    throw new Refusal({ message: obstacle() || "The browser could not reach its push service. Private windows have none." });
  });
}

define({
  async "turn-on-push"(button) {
    if ((await Notification.requestPermission()) !== "granted") return show();
    const { public_key: key } = await (serverKey ?? query("/api/push-key"));
    const subscription = await subscribe(await navigator.serviceWorker.ready, key);
    await command("/api/devices", { subscription, label: button.value });
    await redraw();
  },
  async "send-test"(form) {
    const { paused } = await command(form.dataset.path);
    report(paused ? "The test is held until an admin unlocks your account." : "A test is on its way.");
    setTimeout(() => redraw().catch(() => {}), TEST_TAKES);
  },
});

when("redrawn", show);
show();
