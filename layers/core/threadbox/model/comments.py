"""A comment on some words of a post or a plan, or on some lines of a diff or a file."""

from pydantic import Field

from threadbox.model.record import Value


class Comment(Value):
    post_id: str
    key: str | None = Field(default=None, description="The approval in that post whose action it is on.")
    file_id: str | None = None
    path: str | None = Field(default=None, description="The file that a diff changes, or the attachment's name.")
    line: int | None = None
    end_line: int | None = None
    removed: bool = Field(default=False, description="The lines were removed, so their numbers are the old file's.")
    quote: str = ""
    text: str
