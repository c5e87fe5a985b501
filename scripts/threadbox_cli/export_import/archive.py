"""The archive: a ZIP file of a manifest, the items and the files' bytes. Nothing in it is ever unpacked to disk."""

import hashlib
import json
import re
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import IO, Annotated, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import click
from pydantic import BaseModel, Field

from threadbox import __version__
from threadbox.export_import import move_rules
from threadbox.export_import.archived_items import ArchivedItem
from threadbox.model.accounts import Person
from threadbox.model.files import File
from threadbox.model.head import Head
from threadbox.model.record import FORMAT, Record

VERSION = 1
MANIFEST, ITEMS, FILES = "manifest.json", "items.jsonl", "files/"
LONGEST_LINE = 2_000_000
CHUNK = 2**20
_FILE = re.compile(rf"{FILES}(f_[0-9a-f]{{16}})")
_LITTER = re.compile(r"/$|^__MACOSX/|(?:^|/)(?:\.DS_Store|Thumbs\.db|desktop\.ini)$")
_UNREADABLE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, struct.error)


class Manifest(BaseModel):
    archive: int = VERSION
    format: int
    release: str
    exported_at: datetime
    first_person_id: str
    keys: dict[str, Annotated[str, Field(pattern="^[0-9a-f]{64}$")]]
    items: int
    files: int
    sha256: str
    """Of the items, and then of each file's id and bytes, by id."""


class Damaged(click.ClickException):
    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(f"{path} cannot be imported: {problem}. Nothing was written.")


class Writer:
    def __init__(self, target: IO[bytes]) -> None:
        self._zip = ZipFile(target, "w", ZIP_DEFLATED, compresslevel=3)
        self._hash = hashlib.sha256()
        self._counts = {"items": 0, "files": 0}

    def add_items(self, lines: Iterable[bytes]) -> None:
        self._counts["items"] = self._add(ITEMS, lines)

    def add_file(self, file_id: str, chunks: Iterable[bytes]) -> None:
        self._hash.update(file_id.encode())
        self._add(FILES + file_id, chunks)
        self._counts["files"] += 1

    def finish(self, export: dict[str, Any]) -> Manifest:
        found = {"exported_at": datetime.now(UTC), "sha256": self._hash.hexdigest(), **self._counts}
        manifest = Manifest.model_validate(export | found)
        self._zip.writestr(MANIFEST, manifest.model_dump_json(indent=2))
        return manifest

    def close(self) -> None:
        self._zip.close()

    def _add(self, name: str, chunks: Iterable[bytes]) -> int:
        count = 0
        with self._zip.open(name, "w", force_zip64=True) as member:
            for chunk in chunks:
                member.write(chunk)
                self._hash.update(chunk)
                count += 1
        return count


def _by_plain_name(zipped: ZipFile) -> dict[str, ZipInfo]:
    """Unpacked and zipped again by Finder or Explorer, it gains a folder around it, and their litter."""
    members = {each.filename.replace("\\", "/"): each for each in zipped.infolist()}
    members = {name: each for name, each in members.items() if not _LITTER.search(name)}
    around = next(
        (name.removesuffix(MANIFEST) for name in members if re.fullmatch(rf"[^./][^/]*/{MANIFEST}", name)), ""
    )
    return {name.removeprefix(around): each for name, each in members.items()}


class Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._reading():
            self._zip = ZipFile(path)
            self._members = names = _by_plain_name(self._zip)
            if not {MANIFEST, ITEMS} <= set(names):
                raise Damaged(path, f"it has no {MANIFEST} or no {ITEMS}, so it is not from `threadbox export`")
            self.manifest = self._read_manifest()
        if strange := next(
            (name for name in names if name not in (MANIFEST, ITEMS) and not _FILE.fullmatch(name)), None
        ):
            raise Damaged(path, f"it holds {strange[:80]!r}, which no archive does")
        self.file_ids = sorted(name.removeprefix(FILES) for name in names if name.startswith(FILES))
        self.thread_ids: list[str] = []

    def check(self, advance: Callable[[int], None]) -> None:
        """Reads all of it, so that damage is found before anything is written."""
        whole, sizes, people, count = hashlib.sha256(), {}, set(), 0
        with self._reading():
            for count, line in enumerate(self.lines(), 1):
                whole.update(line)
                match record := self._record(line, count):
                    case Head():
                        self.thread_ids.append(record.thread_id)
                    case File():
                        sizes[record.file_id] = record.attachment.size
                    case Person():
                        people.add(record.person_id)
                advance(1)
            for file_id in self.file_ids:
                if self.size_of(file_id) != sizes.get(file_id):
                    raise Damaged(
                        self._path, f"it is damaged: {FILES}{file_id} is not the file that its item describes"
                    )
                whole.update(file_id.encode())
                for chunk in self.chunks(file_id):
                    whole.update(chunk)
                advance(1)
        expected = self.manifest
        found = (whole.hexdigest(), count, len(self.file_ids), expected.first_person_id in people)
        if found != (expected.sha256, expected.items, expected.files, True):
            raise Damaged(self._path, "it is damaged: its contents do not match its manifest")

    def lines(self) -> Iterator[bytes]:
        with self._zip.open(self._members[ITEMS]) as member:
            yield from iter(partial(member.readline, LONGEST_LINE), b"")

    def size_of(self, file_id: str) -> int:
        return self._members[FILES + file_id].file_size

    def chunks(self, file_id: str) -> Iterator[bytes]:
        with self._zip.open(self._members[FILES + file_id]) as member:
            yield from iter(partial(member.read, CHUNK), b"")

    def _read_manifest(self) -> Manifest:
        with self._zip.open(self._members[MANIFEST]) as member:
            written = member.read(CHUNK)
        try:
            # Before the rest, which a newer archive may word differently.
            versions = json.loads(written)
            if versions["archive"] > VERSION or versions["format"] > FORMAT or move_rules.is_newer(versions["release"]):
                raise Damaged(self._path, f"it is from a newer Threadbox than this one, {__version__}. Upgrade first")
            return Manifest.model_validate(versions)
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            raise Damaged(self._path, f"it is damaged: its {MANIFEST} cannot be read") from None

    def _record(self, line: bytes, number: int) -> Record:
        with suppress(ValueError, RecursionError):
            if move_rules.may_be_imported(record := ArchivedItem.model_validate_json(line).record()):
                return record
        raise Damaged(self._path, f"it is damaged: line {number:,} of {ITEMS} is not an item")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _UNREADABLE as error:
            raise Damaged(self._path, f"it is damaged, or not a Threadbox archive ({error})") from None
