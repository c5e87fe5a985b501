from pydantic import Field

from threadbox.api.arguments import Arguments, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.inbox.draft_views import DraftView, draft_view
from threadbox.model.record import Value
from threadbox.threads.load import open_thread
from threadbox.threads.posts.append import posting_keys
from threadbox.threads.read_state.reader_records import Draft, Unsent


class GetDraft(Arguments):
    thread_id: Id


class OneDraft(Value):
    draft: DraftView | None
    version: int = Field(description="It grows with every change, also when the draft is emptied.")
    set_aside: Unsent | None = Field(description="What a post cleared from the draft without saying it.")


@query("/api/inbox/threads/{thread_id}/draft", who="people")
def get_draft(call: Call, args: GetDraft) -> OneDraft:
    """Your unsent text and picks for a thread, if there are any."""
    call.tx.prefetch(*posting_keys(call, args.thread_id))
    draft = call.tx.get(Draft.at(open_thread(call, args.thread_id).thread_id, call.caller.id))
    if draft is None:
        return OneDraft(draft=None, version=0, set_aside=None)
    return OneDraft(draft=None if draft.empty else draft_view(draft), version=draft.rev, set_aside=draft.set_aside)
