from threadbox.access import permissions
from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.files import storage
from threadbox.files.load_file import open_file
from threadbox.store import bucket


class DeleteFile(CommandArguments):
    file_id: Id


def _remove_bytes(call: Call, args: DeleteFile, result: Result) -> None:
    bucket.delete(open_file(call, args.file_id).object_name)


@command("/api/files/{file_id}/delete", who="people", afterwards=_remove_bytes)
def delete_file(call: Call, args: DeleteFile) -> Result:
    """Delete a file of yours or your agents' for good. Posts and revisions stay, and show it as deleted."""
    file = open_file(call, args.file_id)
    permissions.require_owns_file(call.caller, file)
    if not file.deleted:
        storage.discard(call.tx, file)
    return Result()


handler = http_handler(delete_file)
