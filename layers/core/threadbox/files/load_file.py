"""Fetching a file and checking access to it, as one step."""

from collections.abc import Iterator, Sequence

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.common import ids
from threadbox.common.errors import invalid, not_found
from threadbox.model.activity import Post
from threadbox.model.files import Attachment, File
from threadbox.model.head import Head
from threadbox.store import bucket

POSTS_KEPT = 20


def can_read(call: Call, file: File) -> bool:
    return permissions.can_read_file(call.caller, file, _attached_to(call, file))


def _attached_to(call: Call, file: File) -> Iterator[tuple[Head, Post]]:
    for thread_id, seq in filter(None, map(ids.parse_post_id, reversed(file.post_ids))):
        call.tx.prefetch(Head.at(thread_id), Post.at(thread_id, seq))
        yield call.tx.expect(Head.at(thread_id)), call.tx.expect(Post.at(thread_id, seq))


def open_file(call: Call, file_id: str, field: str = "file_id") -> File:
    file = call.tx.get(File.at(file_id))
    if file is None or not can_read(call, file):
        raise not_found("file", field)
    return file


def attach(call: Call, head: Head, seq: int, file_ids: list[str], kept: Sequence[Attachment] = ()) -> list[Attachment]:
    """To the post `seq`, whose readers can then download them. `kept` are those that it already has."""
    known = {attachment.file_id: attachment for attachment in kept}
    call.tx.prefetch(*(File.at(file_id) for file_id in file_ids if file_id not in known))
    return [
        known.get(file_id) or _attach_one(call, head, seq, file_id, f"attachment_ids.{index}")
        for index, file_id in enumerate(dict.fromkeys(file_ids))
    ]


def _attach_one(call: Call, head: Head, seq: int, file_id: str, field: str) -> Attachment:
    file = share(call, head, file_id, field)
    file.post_ids = [*file.post_ids, ids.post_id(head.thread_id, seq)][-POSTS_KEPT:]
    return file.attachment


def share(call: Call, head: Head, file_id: str, field: str) -> File:
    """With the people who can read the thread."""
    file = open_file(call, file_id, field)
    permissions.require_may_attach(call.caller, file, head.scope_id, field)
    if file.deleted:
        raise invalid(field, "that file has been deleted. Upload it again.")
    if not file.scope_ids and not bucket.exists(file.object_name):
        raise invalid(field, "that file has not finished uploading.", advice="PUT its bytes to its upload_url first.")
    file.scope_ids = list(dict.fromkeys([*file.scope_ids, head.scope_id]))
    # Even unchanged, so that this and the clean-up of abandoned uploads cannot both win.
    call.tx.put(file)
    return file
