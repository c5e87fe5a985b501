"""One participant's seen set in one thread."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from threadbox.model.activity import Activity, Position, Post
from threadbox.model.head import Head
from threadbox.model.record import Key, Record
from threadbox.model.seen import Mark, SeenChunk
from threadbox.store.transaction import Transaction
from threadbox.threads import log
from threadbox.threads.load import reader_of
from threadbox.threads.read_state.reader_records import Reader

MOST_COUNTED = 100
WATERMARK_STEP = 200


@dataclass(frozen=True)
class SeenSet:
    tx: Transaction
    thread_id: str
    participant_id: str

    @property
    def reader(self) -> Reader:
        return reader_of(self.tx, self.thread_id, self.participant_id)

    def keys(self, marks: Iterable[Mark]) -> list[Key[Record]]:
        return [Reader.at(self.thread_id, self.participant_id), *(self._blank(mark).key for mark in marks)]

    def prefetch(self, marks: Iterable[Mark]) -> None:
        self.tx.prefetch(*self.keys(marks))

    def has(self, mark: Mark) -> bool:
        if mark.number <= self.reader.seen_through.number:
            return True
        return self.tx.get_or(self._blank(mark)).numbers.get(mark.subject, 0) >= mark.number

    def has_post(self, post: Post) -> bool:
        """At its current revision. One's own activity is seen."""
        return post.author.id == self.participant_id or self.has(Mark(post.seq, post.revision))

    def add(self, marks: list[Mark]) -> None:
        self.prefetch(marks)
        for mark in marks:
            if not self.has(mark):
                chunk = self.tx.get_or(self._blank(mark))
                chunk.numbers[mark.subject] = mark.number
                self.tx.put(chunk)
                # The reader's revision is what tells the projector.
                self.tx.put(self.reader)

    def add_through(self, position: Position) -> None:
        reader = self.reader
        if position.number > reader.seen_through.number:
            reader.seen_through = position
            self.tx.put(reader)

    def raise_watermark(self, head: Head) -> None:
        """So that looking for unseen activity stays short."""
        following = islice(log.activities_after(head, self.reader.seen_through), WATERMARK_STEP)
        for activity in itertools.takewhile(lambda each: self._unseen(each) is None, following):
            self.add_through(activity.position)

    def unseen(self, head: Head, most: int = MOST_COUNTED) -> list[Mark]:
        """The latest posts and changes. A post is there once, however often it was edited."""
        found: dict[tuple[str, int], Mark] = {}
        for activity in log.newest_first(head, after=self.reader.seen_through):
            if mark := self._unseen(activity):
                found.setdefault((mark.chunk, mark.subject), mark)
            if len(found) == most:
                break
        return list(found.values())

    def has_unseen(self, head: Head) -> bool:
        """The last post nearly always tells, and the head has it."""
        last = head.last_post
        if last and last.author.id != self.participant_id and not self.has(Mark(last.seq, last.number)):
            return True
        return bool(self.unseen(head, most=1))

    def _unseen(self, activity: Activity) -> Mark | None:
        mark = activity.mark
        return mark if mark and activity.author.id != self.participant_id and not self.has(mark) else None

    def _blank(self, mark: Mark) -> SeenChunk:
        return SeenChunk(thread_id=self.thread_id, participant_id=self.participant_id, chunk=mark.chunk)
