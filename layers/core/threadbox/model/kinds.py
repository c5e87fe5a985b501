"""Finding a kind of record by its name."""

import importlib
from pathlib import Path

from threadbox.model.record import Record

_PACKAGE = Path(__file__).parents[1]


def kind_named(name: str) -> type[Record]:
    """Importing a shape registers it. A function has imported those that it asks for by key, so most never need the
    rest, which would lengthen every cold start."""
    if name not in Record.KINDS:
        for path in [*_PACKAGE.glob("model/[a-z]*.py"), *_PACKAGE.rglob("*_records.py")]:
            importlib.import_module(".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts))
    if name not in Record.KINDS:
        raise ValueError(f"The kind {name!r} is unknown.")
    return Record.KINDS[name]
