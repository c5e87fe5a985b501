"""Setting or removing one table of TOML text, and keeping every comment."""

import re
import tomllib
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

BOM = "\ufeff"


def parse(text: str) -> dict[str, Any]:
    return tomllib.loads(text.removeprefix(BOM))


def with_table(text: str, parent: str, name: str, table: dict[str, Any] | None) -> str:
    """None removes it. Raises ValueError unless the result means just what was asked for."""
    document = tomlkit.parse(text.removeprefix(BOM))
    siblings = document.get(parent, {})
    if name in siblings:
        _empty(siblings, name)
    is_inline = isinstance(siblings, InlineTable)
    if table and is_inline:
        siblings[name] = table
    header = rf"""^[ \t]*\[[ \t]*{parent}[ \t]*\.[ \t]*(["']?){name}\1[ \t]*(?:\.[^]\n]*)?][ \t]*(?:\r?\n)?"""
    changed = BOM * text.startswith(BOM) + re.sub(header, "", tomlkit.dumps(document), flags=re.MULTILINE)
    if table and not is_inline:
        added = "\n" * bool(changed) + tomlkit.dumps({parent: {name: table}})
        changed += added.replace("\n", "\r\n") if "\r\n" in text else added

    before, after = parse(text), parse(changed)
    wanted = {key: value for key, value in (before.pop(parent, {}) | {name: table}).items() if value is not None}
    if (after.pop(parent, {}), after) != (wanted, before):
        raise ValueError(f"{parent}.{name} is written in a way that Threadbox cannot change, so remove it by hand")
    return changed


def with_first_line(text: str, line: str) -> str:
    """Unless the text has that setting already."""
    if parse(line).keys() <= parse(text).keys():
        return text
    return BOM * text.startswith(BOM) + line + ("\r\n" if "\r\n" in text else "\n") + text.removeprefix(BOM)


def without_line(text: str, line: str) -> str:
    return re.sub(rf"{re.escape(line)}\r?\n", "", text, count=1)


def _empty(container: Any, key: str) -> None:
    """Deleting a table would take the comments above the next one with it. So its header stays, for the caller."""
    if isinstance(value := container[key], dict) and not isinstance(value, InlineTable):
        for each in list(value):
            _empty(value, each)
    else:
        del container[key]
