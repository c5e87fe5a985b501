// Keeps what is typed while an editor is on its way, so that it is neither lost nor taken for shortcuts.

export async function typingAhead(showEditor) {
  let typed = "";
  const take = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Backspace") typed = typed.slice(0, -1);
    else if ([...event.key].length === 1) typed += event.key;
  };
  addEventListener("keydown", take, { capture: true });
  await showEditor().finally(() => removeEventListener("keydown", take, { capture: true }));
  const text = document.activeElement;
  if (!typed || !text.matches("textarea")) return;
  text.setRangeText(typed, text.selectionStart, text.selectionEnd, "end");
  text.dispatchEvent(new Event("input", { bubbles: true }));
}
