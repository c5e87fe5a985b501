// An enlarged picture or diagram: whole on the screen, or zoomed in and moved about.

import { define } from "../lib/actions.js";
import { show } from "../lib/dialogs.js";
import { one, part } from "../lib/dom.js";

const ZOOM = 2;
const CLEARLY_LARGER = 1.5;

const dialog = one("#picture");
const [view, picture] = [part("view", dialog), one("img", dialog)];
let natural;

const wholeWidth = () => Math.min(view.offsetWidth, (view.offsetHeight * natural.width) / natural.height, ZOOM * natural.width);

// A diagram's words are meant to be read at its own size, and a picture is sharpest at the screen's.
const zoomedWidth = () => Math.max(ZOOM * wholeWidth(), natural.width / (natural.isDrawn ? 1 : devicePixelRatio));

function zoom(zoomed) {
  dialog.classList.toggle("zoomed", zoomed);
  part("zoom", dialog).textContent = zoomed ? "Zoom out" : "Zoom in";
  picture.style.width = `${Math.floor(zoomed ? zoomedWidth() : wholeWidth())}px`;
}

// What was at this point of the screen stays there.
function toggleZoomAt(x, y) {
  const before = picture.getBoundingClientRect();
  zoom(!dialog.matches(".zoomed"));
  const after = picture.getBoundingClientRect();
  const scale = after.width / before.width;
  view.scrollBy(after.left + (x - before.left) * scale - x, after.top + (y - before.top) * scale - y);
}

define({
  async enlarge(button) {
    const small = one("img", button);
    await small.decode();
    natural = { width: small.naturalWidth, height: small.naturalHeight, isDrawn: Boolean(button.closest(".diagram")) };
    Object.assign(picture, { src: small.src, alt: small.alt });
    one("h2", dialog).textContent = small.alt;
    show(dialog);
    // On a phone a wide one already fills the width of its post.
    zoom(wholeWidth() < CLEARLY_LARGER * small.width);
    view.scrollTo(0, 0);
  },
  zoom: () => toggleZoomAt(innerWidth / 2, innerHeight / 2),
});

picture.addEventListener("click", ({ clientX, clientY }) => toggleZoomAt(clientX, clientY));
addEventListener("resize", () => dialog.open && zoom(dialog.matches(".zoomed")));
