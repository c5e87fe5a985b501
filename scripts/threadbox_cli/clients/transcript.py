"""Following the file in which a client records a conversation, one JSON entry a line."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from threadbox_cli.machine.notes import Json


class Transcript:
    def __init__(self, path: Path | None) -> None:
        """What the file holds by now is taken as known."""
        self.path, self._known_bytes = path, path.stat().st_size if path and path.exists() else 0

    @classmethod
    def whole(cls, path: Path | None) -> Iterator[Json]:
        (transcript := cls(None)).path = path
        return transcript.new_entries()

    def new_entries(self) -> Iterator[Json]:
        if self.path is None:
            return
        with suppress(FileNotFoundError), self.path.open("rb") as file:
            file.seek(self._known_bytes)
            while (line := file.readline()).endswith(b"\n"):
                self._known_bytes += len(line)
                with suppress(ValueError):
                    yield json.loads(line)
