import mimetypes
import re
from base64 import b64decode
from typing import Annotated

from pydantic import AfterValidator, Field

from threadbox.api.arguments import NOT_BLANK, NOT_FOR_MODELS, ONE_LINE, CommandArguments
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import ids, limits
from threadbox.common.errors import invalid
from threadbox.files import storage
from threadbox.files.load_file import open_file
from threadbox.model.files import Attachment, File
from threadbox.store import bucket

_MEDIA_TYPE = re.compile(r"[a-z0-9][\w.+-]*/[a-z0-9][\w.+-]*", re.ASCII)


def _media_type(given: str) -> str:
    if not _MEDIA_TYPE.fullmatch(plain := given.partition(";")[0].strip().lower()):
        raise ValueError("must be a media type, such as image/png")
    return plain


class CreateUpload(CommandArguments):
    EMPTY_IS_A_VALUE = frozenset({"text"})

    name: Annotated[str, Field(max_length=limits.FILE_NAME), ONE_LINE, NOT_BLANK]
    media_type: Annotated[str, Field(max_length=limits.NAME), AfterValidator(_media_type)] | None = None
    size: Annotated[int, Field(ge=0)] | None = Field(default=None, description="In bytes, to upload by URL.")
    text: Annotated[str, Field(max_length=limits.REQUEST_BYTES)] | None = None
    base64: Annotated[str, Field(max_length=limits.REQUEST_BYTES)] | None = None
    private: bool = Field(
        default=False,
        description="Keep it from agents that take no part in its thread, as a diff is.",
        json_schema_extra=NOT_FOR_MODELS,
    )

    def inline(self) -> bytes | None:
        if self.base64 and self.text:
            raise invalid(
                "base64", "cannot be sent in two ways at once.", for_programs="give text or base64, not both."
            )
        if self.base64:
            digits = "".join(self.base64.rpartition(";base64,")[2].split())
            try:
                return b64decode(digits + "=" * (-len(digits) % 4), validate=True)
            except ValueError:
                raise invalid(
                    "base64", "cannot be read.", for_programs="is not valid base64. For plain text, use text."
                ) from None
        return None if self.text is None or (self.text == "" and self.size) else self.text.encode()


class UploadCreated(Result):
    file_id: str
    size: int
    upload_url: str | None = Field(default=None, description="PUT the bytes here within 15 minutes, once.")
    upload_headers: dict[str, str] | None = Field(default=None, description="Send these with the PUT.")


def _size(args: CreateUpload) -> int:
    inline = args.inline()
    if inline is not None and len(inline) > limits.INLINE_FILE_BYTES:
        field = "base64" if args.base64 else "text"
        problem = f"can have at most {limits.INLINE_FILE_BYTES:,} bytes."
        raise invalid(field, problem, advice="Give size, and upload by URL.", code="too_large")
    size = args.size if inline is None else len(inline)
    if size is None:
        raise invalid(
            "size", "the file is missing.", advice="Give size to upload by URL, or the content as text or base64."
        )
    if size > limits.FILE_BYTES:
        raise invalid(
            "size", "a file is at most 50 MB.", advice=f"That is {limits.FILE_BYTES:,} bytes.", code="too_large"
        )
    return size


def _take_bytes(call: Call, args: CreateUpload, result: UploadCreated) -> None:
    """Only once the file is on record, so that no bytes are ever left without one. A replay gets a fresh URL."""
    file = open_file(call, result.file_id)
    if file.deleted or (result.replayed and bucket.exists(file.object_name)):
        return
    if (inline := args.inline()) is not None:
        bucket.write(file.object_name, inline)
    else:
        result.upload_url, result.upload_headers = bucket.upload_url(file.object_name, result.size), bucket.WRITE_ONCE


@command("/api/files", tool="full", afterwards=_take_bytes)
def create_upload(call: Call, args: CreateUpload) -> UploadCreated:
    """Add a file, then pass its file_id in a post's attachment_ids. Give up to 500 KB as text or base64. For more,
    give size, and PUT the bytes to upload_url with upload_headers."""
    media_type = args.media_type or mimetypes.guess_type(args.name)[0] or "application/octet-stream"
    attachment = Attachment(
        file_id=ids.new_id("f"), name=args.name, media_type=media_type, size=_size(args), private=args.private
    )
    person = call.caller.person
    storage.keep(
        call.tx,
        person,
        File(attachment=attachment, person_id=person.person_id, uploader_id=call.caller.id, created_at=call.now),
    )
    return UploadCreated(file_id=attachment.file_id, size=attachment.size)


handler = http_handler(create_upload)
