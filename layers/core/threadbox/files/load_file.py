"""Fetching a file and checking access to it, as one step."""

from collections.abc import Sequence

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.common.errors import invalid, not_found
from threadbox.model.files import Attachment, File
from threadbox.store import bucket


def open_file(call: Call, file_id: str, field: str = "file_id") -> File:
    file = call.tx.get(File.at(file_id))
    if file is None or not permissions.can_read_file(call.caller, file):
        raise not_found("file", field)
    return file


def attach(call: Call, scope_id: str, file_ids: list[str], kept: Sequence[Attachment] = ()) -> list[Attachment]:
    """From now on the scope's readers can download them. `kept` are those that the post already has."""
    known = {attachment.file_id: attachment for attachment in kept}
    call.tx.prefetch(*(File.at(file_id) for file_id in file_ids if file_id not in known))
    return [
        known.get(file_id) or _attach_one(call, scope_id, file_id, f"attachment_ids.{index}")
        for index, file_id in enumerate(dict.fromkeys(file_ids))
    ]


def _attach_one(call: Call, scope_id: str, file_id: str, field: str) -> Attachment:
    file = open_file(call, file_id, field)
    permissions.require_may_attach(call.caller, file, scope_id, field)
    if file.deleted:
        raise invalid(field, "that file has been deleted. Upload it again.")
    if not file.scope_ids and not bucket.exists(file.object_name):
        raise invalid(field, "that file has not finished uploading.", advice="PUT its bytes to its upload_url first.")
    file.scope_ids = list(dict.fromkeys([*file.scope_ids, scope_id]))
    # Even unchanged, so that this and the clean-up of abandoned uploads cannot both win.
    call.tx.put(file)
    return file.attachment
