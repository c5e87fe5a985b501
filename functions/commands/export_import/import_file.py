from pydantic import Field

from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common.errors import not_found
from threadbox.export_import import under_way
from threadbox.model.files import File
from threadbox.store import bucket


class ImportFile(CommandArguments):
    archive_id: Id
    file_id: Id


class FileAwaited(Result):
    upload_url: str | None = Field(description="Null if the bytes are there already.")
    upload_headers: dict[str, str]


@command("/api/imports/{archive_id}/files/{file_id}", who="admins", during_moves=True, keeps_receipt=False)
def import_file(call: Call, args: ImportFile) -> FileAwaited:
    """For `threadbox import`: where to put the bytes of a file whose item has been imported."""
    under_way.open_import(call, args.archive_id)
    if (file := call.tx.get(File.at(args.file_id))) is None:
        raise not_found("file", "file_id")
    url = None if bucket.exists(file.object_name) else bucket.upload_url(file.object_name, file.attachment.size)
    return FileAwaited(upload_url=url, upload_headers=bucket.WRITE_ONCE)


handler = http_handler(import_file)
