"""The table on disk: each item's latest image, and the stream records that are still to be delivered."""

import json
import sqlite3
import threading
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FORMAT = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS items (pk TEXT, sk TEXT, image TEXT NOT NULL, discard_at INTEGER, PRIMARY KEY (pk, sk));
CREATE INDEX IF NOT EXISTS expiring ON items (discard_at) WHERE discard_at IS NOT NULL;
CREATE TABLE IF NOT EXISTS records (
    id INTEGER PRIMARY KEY AUTOINCREMENT, function TEXT NOT NULL, record TEXT NOT NULL, parked INTEGER DEFAULT 0
);
"""

Json = dict[str, Any]
Condition = tuple[str, str, str]
"""An attribute, a comparison and a value."""


class UnreadableJournal(Exception):
    pass


@dataclass(frozen=True)
class Change:
    pk: str
    sk: str
    image: Json | None
    discard_at: int | None


class Journal:
    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        try:
            self._db = sqlite3.connect(path, check_same_thread=False)
            if self._db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise UnreadableJournal(f"{path} was written by a newer Threadbox. Upgrade this one.")
            self._db.executescript(
                f"PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA user_version={FORMAT}; {_SCHEMA}"
                # What failed before a restart gets another chance after it.
                "UPDATE records SET parked = 0 WHERE parked;"
            )
        except sqlite3.Error as error:
            raise UnreadableJournal(f"{path} cannot be opened: {error}. Nothing in it was changed.") from None

    def image(self, pk: str, sk: str) -> str | None:
        with self._lock:
            found = self._db.execute("SELECT image FROM items WHERE pk = ? AND sk = ?", (pk, sk)).fetchone()
        return found[0] if found else None

    def add_index(self, name: str, order: str) -> None:
        with self._lock, self._db:
            columns = f"({_attribute(name)}, {_attribute(order)}, pk, sk) WHERE {_attribute(name)} IS NOT NULL"
            self._db.execute(f"CREATE INDEX IF NOT EXISTS by_{name} ON items {columns}")

    def images(
        self,
        conditions: Sequence[Condition] = (),
        order: Sequence[str] = ("pk", "sk"),
        *,
        after: Sequence[str] = (),
        reverse: bool = False,
    ) -> Generator[str]:
        """As JSON, from after the given values of `order`. It holds the lock until it is closed."""
        columns, (sign, direction) = list(map(_attribute, order)), ("<", "DESC") if reverse else (">", "ASC")
        clauses = [f"{_attribute(name)} {comparison} ?" for name, comparison, _ in conditions]
        values = [value for _, _, value in conditions]
        if after:
            # The first is implied by the second, but only it lets SQLite seek in an index of expressions.
            clauses += [f"{columns[0]} {sign}= ?", f"({', '.join(columns)}) {sign} ({', '.join('?' * len(after))})"]
            values += [after[0], *after]
        ordered = ", ".join(f"{column} {direction}" for column in columns)
        query = f"SELECT image FROM items WHERE {' AND '.join(clauses) or 1} ORDER BY {ordered}"
        with self._lock, closing(self._db.execute(query, values)) as rows:
            yield from (image for (image,) in rows)

    def commit(self, changes: list[Change], records: list[tuple[str, Json]]) -> None:
        """One write's items and its records, each for a function: on disk together before this returns."""
        with self._lock, self._db:
            for change in changes:
                if change.image is None:
                    self._db.execute("DELETE FROM items WHERE pk = ? AND sk = ?", (change.pk, change.sk))
                else:
                    image = json.dumps(change.image, ensure_ascii=False, separators=(",", ":"))
                    self._db.execute(
                        "REPLACE INTO items VALUES (?, ?, ?, ?)", (change.pk, change.sk, image, change.discard_at)
                    )
            self._db.executemany(
                "INSERT INTO records (function, record) VALUES (?, ?)",
                [(function, json.dumps(record)) for function, record in records],
            )

    def expired(self, now: float) -> list[tuple[str, str]]:
        with self._lock:
            return self._db.execute("SELECT pk, sk FROM items WHERE discard_at <= ?", (now,)).fetchall()

    def pending(self, function: str, limit: int) -> dict[int, Json]:
        with self._lock:
            found = "SELECT id, record FROM records WHERE function = ? AND NOT parked ORDER BY id LIMIT ?"
            return {id: json.loads(record) for id, record in self._db.execute(found, (function, limit))}

    def pending_with_key(self, function: str, sort_key_start: str, limit: int) -> dict[int, Json]:
        sort_key = "json_extract(record, '$.dynamodb.Keys.sk.S')"
        with self._lock:
            found = (
                # The first test is much the quicker, and rules out nearly all.
                f"SELECT id, record FROM records WHERE function = ?1 AND NOT parked AND instr(record, ?2)"
                f" AND instr({sort_key}, ?2) = 1 ORDER BY id LIMIT ?3"
            )
            return {id: json.loads(record) for id, record in self._db.execute(found, (function, sort_key_start, limit))}

    def parked(self, function: str, *, after: int) -> dict[int, Json]:
        """The next one, if there is any."""
        with self._lock:
            found = "SELECT id, record FROM records WHERE function = ? AND parked AND id > ? ORDER BY id LIMIT 1"
            return {id: json.loads(record) for id, record in self._db.execute(found, (function, after))}

    def backlog(self, function: str) -> tuple[float | None, int]:
        """When the oldest of its records was written, and how many of them are parked."""
        written_at = "coalesce(json_extract(record, '$.dynamodb.ApproximateCreationDateTime'), 0)"
        with self._lock:
            found = f"SELECT min({written_at}), total(parked) FROM records WHERE function = ?"
            oldest, parked = self._db.execute(found, (function,)).fetchone()
        return oldest, int(parked)

    def acknowledge(self, ids: list[int]) -> None:
        """It does not wait for the disk: if a power cut undoes it, the records are only delivered once more."""
        with self._lock:
            self._db.execute("PRAGMA synchronous=NORMAL")
            try:
                with self._db:
                    self._db.executemany("DELETE FROM records WHERE id = ?", [(id,) for id in ids])
            finally:
                self._db.execute("PRAGMA synchronous=FULL")

    def park(self, id: int) -> None:
        with self._lock, self._db:
            self._db.execute("UPDATE records SET parked = 1 WHERE id = ?", (id,))

    def close(self) -> None:
        with self._lock:
            self._db.close()


def _attribute(name: str) -> str:
    return name if name in ("pk", "sk") else f"json_extract(image, '$.{name}.S')"
