"""Feeds: which threads changed, numbered without gaps."""

from datetime import datetime, timedelta
from typing import NamedTuple

from threadbox.model.record import Key, Record

PAGE_SIZE = 8
"""Keeps a feed within one write unit."""
KEPT_FOR = timedelta(days=7)


class Change(NamedTuple):
    thread_id: str
    scope_id: str
    project_id: str


class Feed(Record):
    """Holds its latest changes itself, so a change is one write and a poll is one small read."""

    KIND = "feed"

    of: str
    changed_at: datetime
    count: int = 0
    latest: list[Change] = []

    @staticmethod
    def at(of: str) -> Key["Feed"]:
        return Key(f"feed#{of}", "feed")

    @property
    def key(self) -> Key["Feed"]:
        return self.at(self.of)


class FeedPage(Record):
    """Earlier changes, for readers who fell behind."""

    KIND = "feed_page"

    of: str
    page: int
    written_at: datetime
    changes: list[Change]

    @staticmethod
    def at(of: str, page: int) -> Key["FeedPage"]:
        return Key(f"feed#{of}#{page}", "page")

    @property
    def key(self) -> Key["FeedPage"]:
        return self.at(self.of, self.page)

    @property
    def discard_at(self) -> datetime:
        return self.written_at + KEPT_FOR
