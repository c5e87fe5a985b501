"""Claude Code's rules against reading and changing paths. Its sandbox would stop more, and much else besides."""

import re
from collections.abc import Iterable
from pathlib import Path

from threadbox_cli.machine.places import is_a_file


def rules(private: Iterable[Path]) -> list[str]:
    patterns = (re.sub(r"[\\*?\[\]]", r"\\\g<0>", f"/{path}") + "/**" * (not is_a_file(path)) for path in private)
    return [f"{tool}({pattern})" for pattern in patterns for tool in ("Read", "Edit")]
