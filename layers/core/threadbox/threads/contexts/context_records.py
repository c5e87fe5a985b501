"""What a thread is about: a page, a file or a pull request."""

import re
import secrets
from typing import NamedTuple

from threadbox.model.head import Project
from threadbox.model.record import Key, Record

_ID = re.compile(r"c\.(?P<scope_id>[pg]_[0-9a-f]{16})\.(?P<project_id>pr_[0-9a-f]{16})\.[0-9a-f]{16}")


class Origin(NamedTuple):
    """Where a thread started on a context belongs."""

    scope_id: str
    project: Project


class Context(Record):
    KIND = "context"

    context_id: str
    scope_id: str
    project: Project
    title: str
    link: str | None = None
    made_by: str | None = None

    @staticmethod
    def new_id(scope_id: str, project_id: str) -> str:
        return f"c.{scope_id}.{project_id}.{secrets.token_hex(8)}"

    @staticmethod
    def likely_origin(context_id: str) -> Origin | None:
        """What the id alone tells. It lets a send fetch its route in the same call as the context."""
        match = _ID.fullmatch(context_id)
        return Origin(match["scope_id"], Project(id=match["project_id"], name="")) if match else None

    @staticmethod
    def partition(scope_id: str) -> str:
        return f"contexts#{scope_id}"

    @classmethod
    def at(cls, context_id: str) -> Key["Context"]:
        origin = cls.likely_origin(context_id)
        return Key(cls.partition(origin.scope_id if origin else ""), context_id)

    @property
    def key(self) -> Key["Context"]:
        return self.at(self.context_id)

    @property
    def origin(self) -> Origin:
        return Origin(self.scope_id, self.project)
