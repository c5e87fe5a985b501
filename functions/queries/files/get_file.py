from contextlib import suppress

from pydantic import Field

from threadbox.api.arguments import Arguments, Count, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.common import limits
from threadbox.common.sizes import weight
from threadbox.files.downloads import download_url
from threadbox.files.file_views import AttachmentView, file_view
from threadbox.files.load_file import open_file
from threadbox.store import bucket
from threadbox.threads.posts.post_views import part_of


class GetFile(Arguments):
    file_id: Id
    offset: Count = Field(default=0, description="A next_offset, to continue a long text.")
    with_text: bool = True


class OneFile(AttachmentView):
    download_url: str | None = Field(description="Works for 15 minutes, without a credential.")
    text: str | None = Field(default=None, description="The content, if it is small and is UTF-8.")
    next_offset: int | None = None


@query("/api/files/{file_id}", tool="full")
def get_file(call: Call, args: GetFile) -> OneFile:
    """An attachment's name, size and download_url. A small text file also comes as text."""
    file = open_file(call, args.file_id)
    view = OneFile(**dict(file_view(file)), download_url=None if file.deleted else download_url(file))
    small = args.with_text and not file.deleted and view.size <= limits.INLINE_FILE_BYTES
    if small and (content := bucket.read(file.object_name)) is not None:
        with suppress(UnicodeDecodeError):
            view.text, view.next_offset = part_of(content.decode(), args.offset, call.room - weight(view))
    return view
