from pydantic import Field

from threadbox.api.arguments import Arguments, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.export_import import under_way
from threadbox.files.downloads import download_url
from threadbox.model.files import File
from threadbox.model.record import Value
from threadbox.store import bucket


class GetExportFile(Arguments):
    export_id: Id
    file_id: Id


class ExportFile(Value):
    download_url: str | None = Field(description="Null if the bytes never arrived, or have been deleted.")


@query("/api/exports/{export_id}/files/{file_id}", who="admins")
def get_export_file(call: Call, args: GetExportFile) -> ExportFile:
    """For `threadbox export`: anybody's file."""
    under_way.open_export(call, args.export_id)
    file = call.tx.get(File.at(args.file_id))
    return ExportFile(download_url=download_url(file) if file and bucket.exists(file.object_name) else None)
