from pydantic import Field

from threadbox.api.arguments import Arguments, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.common import ids, limits
from threadbox.model.record import Value
from threadbox.threads.lifecycle.lifecycle_views import EventView, event_view
from threadbox.threads.lifecycle.settle import conclusion_of
from threadbox.threads.load import open_thread
from threadbox.threads.questions.requests import waiting_for
from threadbox.threads.thread_views import ThreadView, thread_view


class GetDiscussion(Arguments):
    thread_id: Id


class Discussion(Value):
    thread: ThreadView
    conclusion: EventView | None = Field(description="While it is settled.")
    requests: list[str] = Field(description="The first posts that wait for you, or for your person.")


@query("/api/threads/{thread_id}", tool="full")
def get_discussion(call: Call, args: GetDiscussion) -> Discussion:
    """A thread's title, project, state and conclusion, without its posts."""
    head = open_thread(call, args.thread_id)
    seqs = sorted(request.seq for request in waiting_for(head, call.caller.person.person_id))[: limits.PAGE]
    conclusion = conclusion_of(call.tx, head)
    return Discussion(
        thread=thread_view(call, head),
        conclusion=event_view(call, conclusion) if conclusion else None,
        requests=[ids.post_id(head.thread_id, seq) for seq in seqs],
    )
