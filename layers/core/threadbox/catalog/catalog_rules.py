"""Which threads a view of the catalog holds."""

import itertools
from dataclasses import dataclass
from typing import Literal

from threadbox.access import permissions
from threadbox.common import names
from threadbox.model.accounts import Caller
from threadbox.model.head import MEMORY, Head, Shelf

View = Literal["open", "closed", "all"]
Archived = Literal["exclude", "include", "only"]


@dataclass(frozen=True)
class Filter:
    view: View = "all"
    archived: Archived = "exclude"
    tag: str | None = None
    exclude_tag: str | None = None

    def takes_shelf(self, shelf: Shelf) -> bool:
        return (
            self.view in ("all", "closed" if shelf.closed else "open")
            and self.archived in ("include", "only" if shelf.archived else "exclude")
            and not (_is_memory(self.tag) and not shelf.memory)
            and not (_is_memory(self.exclude_tag) and shelf.memory)
        )

    def takes(self, head: Head) -> bool:
        tags = {names.fold(tag) for tag in head.tags}
        return (
            self.takes_shelf(head.shelf)
            and (self.tag is None or names.fold(self.tag) in tags)
            and (self.exclude_tag is None or names.fold(self.exclude_tag) not in tags)
        )

    @property
    def shelves(self) -> list[Shelf]:
        every = (Shelf(*flags) for flags in itertools.product([False, True], repeat=3))
        return [shelf for shelf in every if self.takes_shelf(shelf)]

    @property
    def is_whole_shelves(self) -> bool:
        """Whether the tallies, which are kept by shelf, can count it."""
        return all(tag is None or _is_memory(tag) for tag in (self.tag, self.exclude_tag))


def stands_alone(caller: Caller, head: Head) -> bool:
    """A root, or an orphan: a child whose parent the caller cannot read."""
    return head.parent is None or not permissions.can_read(caller, head.parent.scope_id)


def _is_memory(tag: str | None) -> bool:
    return tag is not None and names.fold(tag) == MEMORY
