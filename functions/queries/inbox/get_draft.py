from threadbox.api.arguments import Arguments, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.inbox.draft_views import DraftView, draft_view
from threadbox.model.record import Value
from threadbox.threads.load import open_thread
from threadbox.threads.posts.append import posting_keys
from threadbox.threads.read_state.reader_records import Draft


class GetDraft(Arguments):
    thread_id: Id


class OneDraft(Value):
    draft: DraftView | None


@query("/api/inbox/threads/{thread_id}/draft", who="people")
def get_draft(call: Call, args: GetDraft) -> OneDraft:
    """Your unsent text and picks for a thread, if there are any."""
    call.tx.prefetch(*posting_keys(call, args.thread_id))
    draft = call.tx.get(Draft.at(open_thread(call, args.thread_id).thread_id, call.caller.id))
    return OneDraft(draft=draft_view(draft) if draft and not draft.empty else None)
