// Times in the reader's own terms: "42m" in a row, "Today, 14:05" on a post.

import { all } from "./dom.js";

const timeZone = document.body.dataset.zone || undefined;

// Making one takes milliseconds, and an inbox of recent rows needs none.
function format(options, language) {
  let made;
  return (moment) => (made ??= new Intl.DateTimeFormat(language, { timeZone, ...options })).format(moment);
}

const day = format({ day: "numeric", month: "short" });
const date = format({ dateStyle: "medium" });
const year = format({ year: "numeric" });
const clock = format({ timeStyle: "short" });
const full = format({ dateStyle: "full", timeStyle: "short" });

// Swedish writes dates as ISO 8601 does.
const iso = format({ dateStyle: "short", timeStyle: "medium" }, "sv");

// What the person's clock shows at a moment, in a Date's UTC fields; and the way back.
export const onClock = (moment) => new Date(`${iso(moment).replace(" ", "T")}Z`);
export function whenClockShows(wall) {
  const corrected = (guess) => new Date(guess - (onClock(guess) - wall));
  return corrected(corrected(wall));
}

const dayOf = (moment) => (year(moment) === year() ? day(moment) : date(moment));

function short(moment) {
  const minutes = Math.floor((Date.now() - moment) / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h`;
  return minutes < 7 * 24 * 60 ? `${Math.floor(minutes / (24 * 60))}d` : dayOf(moment);
}

export const long = (moment) => `${date(moment) === date() ? "Today" : dayOf(moment)}, ${clock(moment)}`;

export function showTimes(root = document) {
  for (const time of all("time", root)) {
    const moment = new Date(time.dateTime);
    const text = { short, long, full }[time.dataset.style](moment);
    if (time.textContent !== text) time.textContent = text;
  }
}

showTimes();
setInterval(showTimes, 30_000);
document.addEventListener("pointerover", ({ target }) => {
  if (target.matches("time")) target.title = full(new Date(target.dateTime));
});
