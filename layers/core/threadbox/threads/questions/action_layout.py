"""Laying an action out for a person, with nothing left out and nothing invisible."""

import json
from collections.abc import Iterator
from typing import Literal, NamedTuple

import regex
from pydantic import JsonValue

from threadbox.common.matching import Effort, Matcher
from threadbox.common.text import path_from
from threadbox.model.questions import Action

MOST_LINES_COMPARED = 1_000
"""Beyond this, all of the old text is shown removed and all of the new added."""

_EMOJI = r"\p{Extended_Pictographic}\uFE0F?"
_INVISIBLE = r"[[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]--[ \t\n]]"
_HIDING = regex.compile(rf"{_EMOJI}(?:\u200D{_EMOJI})*|(?P<invisible>{_INVISIBLE})", regex.V1)
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}\p{Bidi_Class=AN}]")


class Layout(NamedTuple):
    """Each argument of an action is in exactly one of these."""

    style: Literal["code", "diff", "markdown"] = "code"
    main: str | None = None
    """The command, the diff, the plan or the address."""
    path: str | None = None
    note: str | None = None
    """The agent's own description of a command. It is not run, so a small space may leave it out."""
    arguments: tuple[tuple[str, str], ...] = ()


class MaskedAction(Action):
    """It has no input, and so is never whole."""

    shown: str


def visible(text: str) -> str:
    """Names each character that shows as nothing, or that changes how its neighbours show."""
    return _HIDING.sub(lambda found: f"⟨U+{ord(found[0]):04X}⟩" if found["invisible"] else found[0], text)


def layout(action: Action) -> Layout:
    rest = dict(action.input or {})

    def take(*names: str) -> list[str]:
        """These arguments leave the rest, if all of them are text."""
        if not all(isinstance(rest.get(name), str) for name in names):
            return []
        return [visible(str(rest.pop(name))) for name in names]

    shown = Layout()
    if action.kind == "command" and (command := take("command")):
        shown = Layout("code", command[0], note=next(iter(take("description")), None))
    elif action.kind == "fetch" and (url := take("url")):
        shown = Layout("code", url[0])
    elif action.kind == "plan" and (plan := take("plan")):
        shown = Layout("markdown", plan[0])
    elif action.kind == "edit":
        if change := take("file_path", "old_string", "new_string"):
            shown = Layout("diff", "\n".join(_changes(change[1].split("\n"), change[2].split("\n"))), change[0])
        elif written := take("file_path", "content"):
            lines = _changes([], written[1].removesuffix("\n").split("\n"))
            shown = Layout("diff", "\n".join(["@@ The whole file becomes @@", *lines]), written[0])
        elif diff := take("diff"):
            shown = Layout("diff", diff[0])
    arguments = tuple((visible(name), _value(value)) for name, value in rest.items())
    path = path_from(visible(action.cwd), shown.path) if shown.path and action.cwd and action.in_worktree else None
    return shown._replace(arguments=arguments, path=path or shown.path)


def place_of(action: Action) -> str:
    if action.in_worktree:
        return visible(f"{action.tool} in this thread’s worktree")
    return visible(f"{action.tool} in {action.cwd}" if action.cwd else action.tool)


def as_text(action: Action) -> str:
    if isinstance(action, MaskedAction):
        return action.shown
    shown = layout(action)
    arguments = [f"{name}: {value}" for name, value in shown.arguments]
    return "\n".join(filter(None, [shown.path, shown.main, *arguments, place_of(action)]))


def whole_text(action: Action) -> str | None:
    """For where only plain text can go. None if that could not be trusted to show all of it, in its order."""
    text = as_text(action)
    return None if action.input is None or _RIGHT_TO_LEFT.search(text) else text


def _value(value: JsonValue) -> str:
    return visible(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2))


def _changes(old: list[str], new: list[str]) -> Iterator[str]:
    if len(old) + len(new) > MOST_LINES_COMPARED:
        stretches = [(False, old, new)]
    else:
        codes = Matcher(old, new, Effort()).get_opcodes()
        stretches = [(tag == "equal", old[i1:i2], new[j1:j2]) for tag, i1, i2, j1, j2 in codes]
    for same, before, after in stretches:
        yield from (f"{' ' if same else '-'}{line}" for line in before)
        yield from (f"+{line}" for line in ([] if same else after))
