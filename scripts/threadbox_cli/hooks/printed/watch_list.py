"""The threads that one Claude Code conversation waits on. A file to each, since hooks run side by side."""

import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from threadbox.common.errors import Refusal
from threadbox.threads.waits.cursor import Cursor
from threadbox_host.data_folder import write_privately

_CURSOR = re.compile(r"[a-z0-9-]{1,60}(?:\.[0-9a-f]{1,16}){3,5}")


@dataclass(frozen=True)
class WatchList:
    folder: Path

    def cursors(self) -> dict[str, str]:
        return {path.stem: path.read_text(encoding="utf-8") for path in self.folder.glob("*.cursor")}

    def note(self, result: str, *, add: bool) -> None:
        """Clients wrap a tool's result in different ways. A cursor ends in a checksum, so it can be found in any."""
        for found in _CURSOR.findall(result):
            with suppress(Refusal):
                cursor = Cursor.parse(found)
                known = self.cursors().get(cursor.thread_id)
                # A second send must not move the place past a reply that has not been read.
                if (known is None) if add else (known is not None and Cursor.parse(known).position < cursor.position):
                    write_privately(self.folder / f"{cursor.thread_id}.cursor", found)

    def take_turn(self) -> str:
        turn = secrets.token_hex(8)
        write_privately(self.folder / "turn", turn)
        return turn

    def has_turn(self, turn: str) -> bool:
        return (self.folder / "turn").read_text(encoding="utf-8") == turn
