"""Files. Their bytes are in the bucket, under their id."""

from datetime import datetime

from threadbox.model.record import Key, Listing, Record, Value, latest_first


class Attachment(Value):
    """What a post keeps of a file, so that deleting the file changes no post."""

    file_id: str
    name: str
    media_type: str
    size: int
    private: bool = False
    """It came off a machine, so of the agents only those that take part in its thread may have it."""

    @property
    def is_a_diff(self) -> bool:
        return self.media_type in ("text/x-diff", "text/x-patch") or self.name.lower().endswith((".diff", ".patch"))

    def is_private(self, *, from_an_agent: bool) -> bool:
        return self.private or (from_an_agent and self.is_a_diff)


class File(Record):
    KIND = "file"

    attachment: Attachment
    person_id: str
    """Whose quota it counts toward."""
    uploader_id: str
    created_at: datetime
    scope_ids: list[str] = []
    """Where it has been attached."""
    post_ids: list[str] = []
    """The last posts that it was attached to."""
    deleted: bool = False

    @staticmethod
    def at(file_id: str) -> Key["File"]:
        return Key(f"file#{file_id}", "file")

    @property
    def file_id(self) -> str:
        return self.attachment.file_id

    @property
    def key(self) -> Key["File"]:
        return self.at(self.file_id)

    @property
    def object_name(self) -> str:
        return f"files/{self.file_id}"

    @staticmethod
    def list_name(person_id: str) -> str:
        return f"files#{person_id}"

    @property
    def listing(self) -> Listing | None:
        return (
            None
            if self.deleted
            else Listing(self.list_name(self.person_id), latest_first(self.created_at) + self.file_id)
        )


class Usage(Record):
    """Apart from the person, whom every request reads and few should write."""

    KIND = "usage"

    person_id: str
    used_bytes: int = 0

    @property
    def key(self) -> Key["Usage"]:
        return Key(f"person#{self.person_id}", "usage")
