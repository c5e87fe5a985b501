"""Files as callers see them."""

from threadbox.api.call import Call
from threadbox.files.load_file import can_read
from threadbox.model.files import Attachment, File


class AttachmentView(Attachment):
    deleted: bool


def attachment_views(call: Call, attachments: list[Attachment]) -> list[AttachmentView]:
    call.tx.prefetch(*(File.at(each.file_id) for each in attachments))
    files = (call.tx.expect(File.at(each.file_id)) for each in attachments)
    return [
        file_view(file) for file in files if not file.attachment.is_private(from_an_agent=True) or can_read(call, file)
    ]


def file_view(file: File) -> AttachmentView:
    return AttachmentView(**dict(file.attachment), deleted=file.deleted)
