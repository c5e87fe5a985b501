from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import NOT_BLANK, Body, CommandArguments, Id, Title
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.common import text
from threadbox.threads.load import open_thread
from threadbox.threads.posts.append import Content, append_post
from threadbox.threads.routing import placement_rules
from threadbox.threads.thread_results import ThreadResult
from threadbox.threads.thread_views import thread_view
from threadbox.threads.waits.agent_sessions import record_send
from threadbox.threads.work import delegation


class DelegateWork(CommandArguments):
    thread_id: Id = Field(description="The parent.")
    assignee: Id = Field(description="An agent's id, from list_participants.")
    body: Annotated[Body, NOT_BLANK] = Field(description="The whole task: the agent may not see the parent.")
    title: Title | None = None
    group_id: Id | None = Field(default=None, description="Default: where the parent is.")
    agent_session: Id | None = None


class WorkDelegated(ThreadResult):
    cursor: str = Field(description="For wait_for_reply on the parent.")


@command("/api/threads/{thread_id}/delegate", tool="full")
def delegate_work(call: Call, args: DelegateWork) -> WorkDelegated:
    """Hand part of a thread's work to another agent, in a child thread. Its summary is posted in the parent:
    wait_for_reply there returns delegated_done."""
    parent = open_thread(call, args.thread_id)
    place = placement_rules.beside(call.caller, parent, args.group_id)
    child = delegation.delegate(call, parent, place, args.title or text.first_line(args.body))
    append_post(call, child, Content(args.body, assignee_id=args.assignee))
    return WorkDelegated(thread=thread_view(call, child), cursor=str(record_send(call, args.agent_session, parent)))


handler = http_handler(delegate_work)
