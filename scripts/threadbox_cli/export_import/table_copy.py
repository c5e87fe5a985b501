"""A copy of the server's items as they were at one moment, made while they go on changing."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from threadbox.common import limits
from threadbox_cli.export_import.progress import progress
from threadbox_cli.server import api
from threadbox_cli.server.client import PATIENTLY, Client

QUIET_COMPARISONS, MOST_COMPARISONS = 3, 12
PAUSE_SECONDS = 45

_SCHEMA = """
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
CREATE TABLE copied (pk TEXT, sk TEXT, fingerprint TEXT, lines TEXT, PRIMARY KEY (pk, sk));
CREATE INDEX fingerprints ON copied (pk, sk, fingerprint);
CREATE TABLE listed (pk TEXT, sk TEXT, fingerprint TEXT, PRIMARY KEY (pk, sk)) WITHOUT ROWID;
"""
_DROP_CHANGED = """
DELETE FROM copied WHERE rowid IN (
    SELECT copied.rowid FROM copied LEFT JOIN listed USING (pk, sk, fingerprint) WHERE listed.pk IS NULL
)"""
_NOT_COPIED = """
SELECT pk, sk FROM listed LEFT JOIN copied USING (pk, sk)
WHERE (pk, sk) > (?, ?) AND copied.pk IS NULL ORDER BY pk, sk LIMIT ?"""


class TableCopy:
    def __init__(self, client: Client, export_id: str, file: Path) -> None:
        self._client, self._id = client, export_id
        self._db = sqlite3.connect(file)
        self._db.executescript(_SCHEMA)

    def make(self) -> None:
        """A table cannot be read in one instant. A copy that a later comparison finds unchanged shows it as it was
        when that comparison began. Only what has changed is copied again, so a pause lasts for a few comparisons."""
        paused = False
        try:
            for comparison in range(MOST_COMPARISONS):
                paused = comparison >= QUIET_COMPARISONS
                with progress(
                    "Changes, with writers paused" if paused else "Changes" if comparison else "Items"
                ) as tell:
                    if not self._catch_up(partial(self._advance, tell, paused=paused)):
                        return
        finally:
            if paused:
                with suppress(click.ClickException):
                    self._client.call(api.pause_for_export(export_id=self._id, seconds=0))
        raise click.ClickException("The data kept changing, even with writers paused. Try again in a minute.")

    def lines(self) -> Iterator[bytes]:
        for (lines,) in self._db.execute("SELECT lines FROM copied"):
            yield from lines.encode().splitlines(keepends=True)

    def close(self) -> None:
        self._db.close()

    def _advance(self, tell: Callable[[int], None], items: int, *, paused: bool) -> None:
        tell(items)
        if paused:
            self._client.call(api.pause_for_export(export_id=self._id, seconds=PAUSE_SECONDS), PATIENTLY)

    def _catch_up(self, advance: Callable[[int], None]) -> bool:
        """Returns whether anything had changed."""
        advance(0)
        self._db.execute("DELETE FROM listed")
        for page in self._client.pages(api.list_export_fingerprints(export_id=self._id)):
            self._db.executemany("REPLACE INTO listed VALUES (?, ?, ?)", page["items"])
            advance(0)
        changed, after = self._db.execute(_DROP_CHANGED).rowcount > 0, ("", "")
        while keys := self._db.execute(_NOT_COPIED, (*after, limits.EXPORT_BATCH)).fetchall():
            self._copy(set(keys))
            changed, after = True, keys[-1]
            advance(len(keys))
        return changed

    def _copy(self, keys: set[tuple[str, str]]) -> None:
        while keys:
            wanted: list[api.ItemKey] = [{"pk": pk, "sk": sk} for pk, sk in keys]
            read = self._client.call(api.read_export_items(export_id=self._id, keys=wanted), PATIENTLY)
            for item in read["items"]:
                lines = (json.dumps(each, ensure_ascii=False, separators=(",", ":")) for each in item["archived"])
                row = item["pk"], item["sk"], item["fingerprint"], "".join(f"{line}\n" for line in lines)
                self._db.execute("INSERT INTO copied VALUES (?, ?, ?, ?)", row)
            keys = keys - {(item["pk"], item["sk"]) for item in read["items"]} if read["more"] else set()
