"""Changing one value in JSON text, and leaving every other character where it is: comments, spacing and order."""

import json
import re
from typing import Any, NamedTuple

Path = tuple[str | int, ...]

_STRING = r'"(?>(?:[^"\\]++|\\.)*)"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/|\A\ufeff)", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[]}}])", re.DOTALL)
_SPACE = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    name: str | int
    start: int
    value_start: int
    end: int


def parse(text: str) -> Any:
    """Takes what editors let people save as well: comments, a comma after the last member, a byte order mark."""
    return json.loads(_blank(_LAST_COMMA, _blank(_COMMENT, text)))


def add(text: str, container: Path, name: str | None, value: Any) -> str:
    """As the last member of an object, or with no name of a list."""
    bare = _blank(_COMMENT, text)
    start, members, close = _container(bare, container)
    newline = "\r\n" if "\r\n" in text else "\n"
    step = found[1] if (found := re.search(r'^([ \t]+)"', bare, re.MULTILINE)) else "  "
    outer = newline + step * len(container)
    member = "" if name is None else f"{json.dumps(name)}: "
    member = outer + step + member + json.dumps(value, indent=step, ensure_ascii=False).replace("\n", outer + step)
    at = len(text[:close].rstrip())
    if not members:
        return text[:at] + member + (outer if close == start + 1 else "") + text[at:]
    last = members[-1].end
    if "," in bare[last:close]:
        return f"{text[:at]}{member},{text[at:]}"
    return f"{text[:last]},{text[last:at]}{member}{text[at:]}"


def remove(text: str, path: Path) -> str:
    """Gives back the text from before `add`."""
    bare = _blank(_COMMENT, text)
    start, members, close = _container(bare, path[:-1])
    gone = _named(members, path[-1])
    cut = len(text[: gone.start].rstrip())
    follows_a_line_comment = _blank(_COMMENT, text[:cut] + "x").endswith(" ")
    if follows_a_line_comment and not re.match(r",?[ \t]*[\r\n]", text[gone.end :]):
        cut = gone.start
    following = bare[gone.end : close].lstrip()
    if following.startswith(","):
        comma = close - len(following)
        text, close = text[:cut] + text[gone.end : comma] + text[comma + 1 :], close - (gone.end - cut) - 1
    elif len(members) > 1:
        comma = bare.rindex(",", start, gone.start)
        return text[:comma] + text[comma + 1 : cut] + text[gone.end :]
    else:
        text, close = text[:cut] + text[gone.end :], close - (gone.end - cut)
    return text if text[start + 1 : close].strip() else text[: start + 1] + text[close:]


def source(text: str, path: Path) -> str:
    found = _member(text, path)
    return text[found.value_start : found.end]


def replace(text: str, path: Path, new_source: str) -> str:
    found = _member(text, path)
    return text[: found.value_start] + new_source + text[found.end :]


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Spaces in place of what matches, so that every position still holds."""
    return pattern.sub(lambda found: re.sub(r"[^\r\n]", " ", found[0]) if found[1] else found[0], text)


def _member(text: str, path: Path) -> _Member:
    return _named(_container(_blank(_COMMENT, text), path[:-1])[1], path[-1])


def _container(bare: str, path: Path) -> tuple[int, list[_Member], int]:
    """Where it opens, its members, and where it closes."""
    strict = _blank(_LAST_COMMA, bare)
    start = _skip(strict, 0)
    for name in path:
        start = _named(_members(strict, start)[0], name).value_start
    return start, *_members(strict, start)


def _members(strict: str, start: int) -> tuple[list[_Member], int]:
    members: list[_Member] = []
    at = _skip(strict, start + 1)
    while strict[at] not in "]}":
        name, after_name = _DECODER.raw_decode(strict, at) if strict[start] == "{" else (len(members), at)
        value_start = _skip(strict, after_name)
        members.append(_Member(name, at, value_start, _DECODER.raw_decode(strict, value_start)[1]))
        at = _skip(strict, members[-1].end)
    return members, at


def _named(members: list[_Member], name: str | int) -> _Member:
    """Of two with one name the last counts, as in every parser."""
    return [each for each in members if each.name == name][-1]


def _skip(strict: str, at: int) -> int:
    found = _SPACE.match(strict, at)
    assert found
    return found.end()
