from contextlib import suppress
from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import NOT_BLANK, Body, CommandArguments, Id, Title
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.common.errors import Refusal
from threadbox.model.seen import Mark
from threadbox.threads.load import open_post
from threadbox.threads.posts.append import Content, append_post, require_postable
from threadbox.threads.routing.placement_rules import Place
from threadbox.threads.start import start_child
from threadbox.threads.thread_results import ThreadResult
from threadbox.threads.thread_views import thread_view
from threadbox.threads.work.assignment import assign


class CreateSubthread(CommandArguments):
    parent_post_id: Id
    title: Annotated[Title, NOT_BLANK]
    body: Body = Field(default="", description="Its first post.")


@command("/api/subthreads", tool="full")
def create_subthread(call: Call, args: CreateSubthread) -> ThreadResult:
    """Branch from a post, only for something that needs its own outcome. Look in list_subthreads for an existing
    branch first. When it is resolved, bring a short result back to the parent with create_post."""
    parent, post = open_post(call, args.parent_post_id, "parent_post_id")
    require_postable(call, parent)
    child = start_child(call, parent, Place(parent.scope_id, parent.project), args.title, Mark(post.seq, post.revision))
    if parent.work.assignee:
        # An agent that is gone, or that the caller may not direct, must not cost the subthread.
        with suppress(Refusal):
            assign(call, child, parent.work.assignee.id)
    if args.body.strip():
        append_post(call, child, Content(args.body))
    return ThreadResult(thread=thread_view(call, child))


handler = http_handler(create_subthread)
