"""A post's revision as callers see it."""

from datetime import datetime

from pydantic import Field

from threadbox.api.call import Call
from threadbox.common import ids
from threadbox.common.sizes import weight
from threadbox.files.file_views import AttachmentView, attachment_views
from threadbox.model.accounts import Participant
from threadbox.model.activity import Revision
from threadbox.model.record import Value
from threadbox.threads.posts.post_views import current_names, part_of


class RevisionView(Value):
    revision_id: str
    post_id: str
    body: str
    next_offset: int | None = Field(description="Set if body was cut short: pass it to get_revision for the rest.")
    attachments: list[AttachmentView]
    mentions: list[Participant]
    needs_human_input: bool
    created_at: datetime


def revision_view(call: Call, revision: Revision, offset: int = 0) -> RevisionView:
    view = RevisionView(
        revision_id=ids.revision_id(revision.thread_id, revision.seq, revision.number),
        post_id=ids.post_id(revision.thread_id, revision.seq),
        body="",
        next_offset=None,
        attachments=attachment_views(call, revision.attachments),
        mentions=current_names(call, revision.mentions),
        needs_human_input=revision.needs_human_input,
        created_at=revision.created_at,
    )
    view.body, view.next_offset = part_of(revision.body, offset, call.room - weight(view))
    return view
