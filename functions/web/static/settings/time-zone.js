// With the time zone "This device's", the server must be told which that is: quiet hours run there.

import { define, run } from "../lib/actions.js";
import { command, Refusal } from "../lib/api.js";
import { one } from "../lib/dom.js";

const deviceZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

// A zone that the server does not know must not stop a save. Settings then names the one in use.
const tellZone = () =>
  command("/api/profile", { device_time_zone: deviceZone() }).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
  });

define({
  async "save-with-zone"(form) {
    await tellZone();
    return run("command", form);
  },
});

// The page names the zone only while quiet hours follow the device. If this fails, the next page tries again.
const followed = one('meta[name="quiet-hours-zone"]');
if (followed && followed.content !== deviceZone()) tellZone().catch(() => {});
