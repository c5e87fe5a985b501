"""Refusing a call in the person's own Codex that names one of Threadbox's private paths.

A permission profile would stop more. But it would replace Codex's own choice of sandbox in every folder, and take the
network from commands that the person allows.
"""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path

from threadbox_cli.machine.notes import Json

_WORD = re.compile(r""""([^"]*)"|'([^']*)'|((?:\\ |[^\s"'`=;|&<>(),])+)""")
_READS_WHOLE_TREES = re.compile(
    r"\b(?:e?grep|cp|zip|scp)\s[^|;&]*-\w*[rR]|\b(?:tar|rsync)\s|\brg\s[^|;&]*(?:--hidden|-uu|-\.)"
)
MOST_WORDS = 2_000


def refusal(event: Json, private: Sequence[str]) -> str | None:
    given = event["tool_input"] if isinstance(event["tool_input"], dict) else {}
    said = " ".join(str(given[name]) for name in ("command", "path") if name in given)
    if event["tool_name"] == "apply_patch":
        said = " ".join(f'"{each}"' for each in re.findall(r"(?m)^\*\*\* [\w ]+: (.*)", said))
    from_above = bool(_READS_WHOLE_TREES.search(said))
    for path in _paths_in(said, Path(event["cwd"], str(given.get("workdir") or ""))):
        for denied in map(Path, private):
            if path.is_relative_to(denied) or (from_above and path != Path("/") and denied.is_relative_to(path)):
                return f"{denied} holds your person's Threadbox data, which no agent may read. Leave it out."
    return None


def _paths_in(said: str, cwd: Path) -> list[Path]:
    """Quoted text counts whole and by its words, since it can be a path or a script."""
    words = [
        word for each in (said, re.sub("[\"']", "", said)) for found in _WORD.findall(each) for word in found if word
    ]
    words += [inner for word in words for found in _WORD.findall(word) for inner in found if inner]
    paths = []
    for word in [*dict.fromkeys(words)][:MOST_WORDS]:
        path = cwd / os.path.expanduser(os.path.expandvars(word.replace("\\ ", " ").replace("\0", "")))  # noqa: PTH111
        matches = glob.glob(str(path)) if word.startswith(("~", "$", "/", "..")) and word.count("*") < 4 else []  # noqa: PTH207
        paths += [Path(os.path.realpath(each)) for each in [path, *matches]]
    return paths
