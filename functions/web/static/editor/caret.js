// Where a character of a textarea is on the screen. Only an invisible copy of the text can be measured.

import { make } from "../lib/dom.js";

export function caretIn(textarea, index) {
  const mark = make("span", {}, "@");
  const copy = make("div", { className: "mirror" }, textarea.value.slice(0, index), mark);
  const style = getComputedStyle(textarea);
  for (const name of ["fontFamily", "fontSize", "lineHeight", "padding", "direction"]) copy.style[name] = style[name];
  copy.style.width = `${textarea.clientWidth}px`;
  document.body.append(copy);
  const box = textarea.getBoundingClientRect();
  const top = box.top + mark.offsetTop - textarea.scrollTop;
  const place = { left: box.left + mark.offsetLeft, top, bottom: top + mark.offsetHeight + 2 };
  copy.remove();
  return place;
}
