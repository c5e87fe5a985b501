// Typing never becomes shortcuts.

// Keeps what is typed while an editor is on its way.
export async function typingAhead(showEditor) {
  let typed = "";
  const take = (event) => {
    if (event.key === "Escape") removeEventListener("keydown", take, { capture: true });
    if (event.ctrlKey || event.metaKey || event.key === "Escape") return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.key === "Backspace") typed = typed.slice(0, -1);
    else if ([...event.key].length === 1) typed += event.key;
  };
  stop();
  addEventListener("keydown", take, { capture: true });
  await showEditor().finally(() => removeEventListener("keydown", take, { capture: true }));
  const text = document.activeElement.closest("textarea") ?? document.querySelector(".reply textarea");
  if (!typed || !text) return;
  text.focus();
  text.setRangeText(typed, text.selectionStart, text.selectionEnd, "end");
  text.dispatchEvent(new Event("input", { bubbles: true }));
}

// Whoever is writing goes on writing, even if their field has gone from under them. Only they can end that.
const FIELDS = "textarea, .own-words > input";
const ENDS_AFTER = 2000;
let typedAt;

const stop = () => (typedAt = undefined);
document.addEventListener("input", ({ target, isTrusted }) => isTrusted && target.matches(FIELDS) && (typedAt = performance.now()));
document.addEventListener("pointerdown", stop, { capture: true });

addEventListener("keydown", (event) => {
  if (["Escape", "Tab"].includes(event.key)) return stop();
  if (typedAt === undefined || event.ctrlKey || event.metaKey || event.target.matches("textarea, input, select")) return;
  if ([...event.key].length > 1 && event.key !== "Enter") return;
  const box = !document.querySelector("dialog[open]") && document.querySelector(".thread:not([inert]) .reply textarea");
  if (!box && performance.now() - typedAt > ENDS_AFTER) return stop();
  event.stopPropagation();
  typedAt = performance.now();
  if (!box) return event.preventDefault();
  box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
}, { capture: true });
