"""Small facts on disk, a file to each."""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from threadbox_host.whole_files import write_privately

Json = dict[str, Any]


class Note(NamedTuple):
    path: Path

    def read(self) -> Any:
        try:
            return json.loads(self.path.read_bytes())
        except (OSError, ValueError):
            return None

    def write(self, value: Any, *, durable: bool = False) -> None:
        write_privately(self.path, json.dumps(value), durable=durable)

    def take(self) -> Any:
        value = self.read()
        self.path.unlink(missing_ok=True)
        return value


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:24]
