"""A record as an archive holds it."""

import json
import re
from typing import Annotated, Any, Self

from pydantic import Field

from threadbox.model.files import File
from threadbox.model.kinds import kind_named
from threadbox.model.record import Record, Value

_FILE_ID = re.compile(r"f_[0-9a-f]{16}")


class ArchivedItem(Value):
    kind: Annotated[str, Field(max_length=100)]
    rev: Annotated[int, Field(ge=1, le=10**15)]
    data: dict[str, Any]

    @classmethod
    def of(cls, record: Record) -> Self:
        return cls(kind=record.KIND, rev=max(record.rev, 1), data=record.model_dump(mode="json", exclude_defaults=True))

    def record(self) -> Record:
        """Raises ValueError if it is none. A file's id becomes part of a path, so it must be one of ours."""
        record = kind_named(self.kind).model_validate_json(json.dumps(self.data))
        if isinstance(record, File) and not _FILE_ID.fullmatch(record.file_id):
            raise ValueError("a file's id is not valid")
        record.rev = self.rev
        return record
