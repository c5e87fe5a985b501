"""One scope's index, in SQLite. Text is folded on the way in, so matching ignores case and accents."""

import json
import tempfile
import weakref
from pathlib import Path
from typing import IO, NamedTuple, cast

import apsw

from threadbox.access import permissions
from threadbox.common import names, text
from threadbox.model.activity import START, LifecycleChange, Position, Post
from threadbox.model.head import Head
from threadbox.search import documents, ranking
from threadbox.search.ranking import Hit, Wanted
from threadbox.threads.posts import privacy_rules

FORMAT = 4
"""It is in each snapshot's name, so a new one has every index made again."""

# The file is private and can be made again, so it needs no locks and no flushing.
_SETTINGS = """
PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA mmap_size = 2000000000;
"""
# A thread's labels go with its first post, so that a title and the line that it came from are one hit.
# A text's `shared` is what is left of its body for agents that take no part, or NULL if that is all of it.
# The trigrams say only which texts have them, and not where: that makes the file a quarter of the size.
_SCHEMA = """
CREATE TABLE progress (feed_position INTEGER);
INSERT INTO progress VALUES (NULL);
CREATE TABLE threads (
    id INTEGER PRIMARY KEY, thread_id TEXT UNIQUE, project_id TEXT, shelf TEXT, tags TEXT,
    about TEXT, rev INTEGER, seq INTEGER, number INTEGER, last_post_at REAL, agents TEXT
);
CREATE TABLE texts (number INTEGER PRIMARY KEY, thread INTEGER, post INTEGER, labels TEXT, body TEXT, shared TEXT);
CREATE UNIQUE INDEX places ON texts (thread, post);
CREATE VIRTUAL TABLE trigrams USING fts5 (
    words, tokenize = 'trigram case_sensitive 1', detail = none, content = '', contentless_delete = 1
);
"""
_PUT_TEXT = """
INSERT INTO texts (thread, post, labels, body, shared) VALUES (?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET labels = excluded.labels, body = excluded.body, shared = excluded.shared
"""
_INDEX_TEXTS = """
REPLACE INTO trigrams (rowid, words) SELECT number, concat_ws(char(10), labels, body, ?) FROM texts
WHERE thread = ? AND post BETWEEN ? AND ?
"""


class Indexed(NamedTuple):
    rev: int
    position: Position


class Index:
    """It is a temporary file, so that a function's memory does not limit how much can be searched."""

    def __init__(self) -> None:
        with tempfile.NamedTemporaryFile() as file:
            # Both stay open once the name is gone, and so nothing is left behind, however the process ends.
            self._db, self.file = apsw.Connection(file.name), Path(file.name).open("r+b")  # noqa: SIM115
        weakref.finalize(self, self.file.close)

    def open(self) -> None:
        """Once a snapshot has been written to `file`, if there is one."""
        self.file.flush()
        self._db.execute(_SETTINGS + ("" if self.file.tell() else _SCHEMA)).fetchall()

    def snapshot(self) -> IO[bytes]:
        self.file.seek(0)
        return self.file

    @property
    def feed_position(self) -> int | None:
        """Every change before this is in the index. None until the scope has been read through once."""
        return cast("int | None", self._db.execute("SELECT feed_position FROM progress").get)

    @feed_position.setter
    def feed_position(self, position: int) -> None:
        self._db.execute("UPDATE progress SET feed_position = ?", (position,))

    def indexed(self, thread_id: str) -> Indexed:
        found = self._db.execute("SELECT rev, seq, number FROM threads WHERE thread_id = ?", (thread_id,)).get
        return Indexed(found[0], Position(*found[1:])) if found else Indexed(0, START)

    def put(self, head: Head, posts: list[Post], conclusion: LifecycleChange | None) -> None:
        """The thread as it is now, with its new and edited posts."""
        about, labels = text.searchable(documents.about(head)), text.searchable(documents.labels(head, conclusion))
        tags = json.dumps([names.fold(tag) for tag in head.tags])
        with self._db:
            id, was_about = self._db.execute(
                "SELECT id, about FROM threads WHERE thread_id = ?", (head.thread_id,)
            ).get or (None, about)
            thread = (id, head.thread_id, head.project.id, head.shelf.name, tags, about, head.rev, *head.end)
            self._db.execute(
                "REPLACE INTO threads VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*thread, head.last_post_at.timestamp(), json.dumps(permissions.taking_part(head))),
            )
            id = self._db.last_insert_rowid()
            bodies = {post.seq: _whole_and_shared(post) for post in posts}
            first = self._db.execute("SELECT labels, body, shared FROM texts WHERE thread = ? AND post = 1", (id,)).get
            rows = [(id, seq, "", *body) for seq, body in bodies.items() if seq > 1]
            if first is None or labels != first[0] or 1 in bodies:
                body, shared = bodies.get(1, first[1:] if first else ("", None))
                rows.insert(0, (id, 1, labels, body, shared))
            self._db.executemany(_PUT_TEXT, rows)
            changed = [(row[1], row[1]) for row in rows] if about == was_about else [(1, head.posts + 1)]
            self._db.executemany(_INDEX_TEXTS, [(about, id, *each) for each in changed])

    def search(self, wanted: Wanted, limit: int) -> list[Hit]:
        return ranking.best(self._db, wanted, limit)


def _whole_and_shared(post: Post) -> tuple[str, str | None]:
    whole, shared = documents.words(post), documents.words(privacy_rules.shared_part(post))
    return text.searchable(whole), None if shared == whole else text.searchable(shared)
