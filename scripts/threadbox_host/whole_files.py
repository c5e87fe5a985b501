"""Writing a file whole or not at all. Hooks use this too, so it imports little."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def replacing(path: Path, *, mode: int = 0o600, durable: bool = True, only_if_new: bool = False) -> Iterator[IO[bytes]]:
    """What is written gets the name only once the block has ended well. `durable` outlasts a loss of power."""
    draft = path.with_name(f".{os.urandom(8).hex()}")
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            os.fchmod(file.fileno(), mode)
            yield file
            file.flush()
            if durable:
                os.fsync(file.fileno())
        (os.link if only_if_new else os.replace)(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    if durable:
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)


def write_privately(path: Path, text: str, *, durable: bool = True) -> None:
    """Readable by its owner alone, as is any folder that it has to make."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path, durable=durable) as file:
        file.write(text.encode())
