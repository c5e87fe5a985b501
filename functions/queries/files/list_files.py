from datetime import datetime

from pydantic import Field

from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.files.file_views import AttachmentView, file_view
from threadbox.model.files import File, Usage
from threadbox.store import ranges


class FileView(AttachmentView):
    attached: bool = Field(description="A file that is never attached is deleted after a week.")
    created_at: datetime


class Files(Page[FileView]):
    used_bytes: int
    quota_bytes: int


def _view(file: File) -> FileView:
    return FileView(**dict(file_view(file)), attached=bool(file.scope_ids), created_at=file.created_at)


@query("/api/files", who="people")
def list_files(call: Call, args: PageArguments) -> Files:
    """The files that count toward your quota, the latest first."""
    files = ranges.listed(
        File, File.list_name(call.caller.id), after=paging.after(args.cursor), page_size=args.limit + 1
    )
    return Files(
        **dict(paging.page(files, _view, args.limit, call.room)),
        used_bytes=call.tx.get_or(Usage(person_id=call.caller.id)).used_bytes,
        quota_bytes=call.caller.person.quota_bytes,
    )
