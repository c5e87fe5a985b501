from typing import Annotated, Literal

from pydantic import Field

from threadbox.api.arguments import NOT_BLANK, ONE_OR_LIST, Count, Description, Id, Name, Tags, Title, UpdateArguments
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.common import names
from threadbox.common.errors import Refusal
from threadbox.model.activity import TagChange
from threadbox.threads import log
from threadbox.threads.load import open_thread
from threadbox.threads.options import choosing
from threadbox.threads.posts.append import require_postable
from threadbox.threads.thread_results import ThreadResult
from threadbox.threads.thread_views import thread_view
from threadbox.threads.work import assignment


class UpdateThread(UpdateArguments):
    thread_id: Id
    expected_version: Count | None = Field(default=None, description="Refuse if the thread's version differs.")
    title: Annotated[Title, NOT_BLANK] | None = None
    description: Description | None = None
    category: Name | None = None
    tags: Tags | None = Field(default=None, description="Replaces them all.")
    assignee: Id | None = Field(default=None, description="An agent's id. It takes over unfinished input.")
    agent_options: choosing.Chosen = None
    clear: Annotated[list[Literal["description", "category", "tags", "assignee", "agent_options"]], ONE_OR_LIST] = []


@command("/api/threads/{thread_id}", tool="full", destructive=True)
def update_thread(call: Call, args: UpdateThread) -> ThreadResult:
    """Change a thread's title, labels or assignee. What you leave out stays; name a field in clear to empty it."""
    head = open_thread(call, args.thread_id)
    require_postable(call, head)
    if args.expected_version not in (None, head.version):
        words = "The thread has changed meanwhile. Read it again, then decide."
        raise Refusal("version_conflict", words, "expected_version", advice=f"It is now at version {head.version}.")

    before = head.model_copy()
    args.apply_to(head, "title", "description", "category", "tags")
    head.renamed |= head.title != before.title
    if args.empties("assignee"):
        assignment.unassign(call, head)
    elif args.assignee:
        assignment.assign(call, head, args.assignee)
    if args.empties("agent_options"):
        choosing.clear(call, head)
    elif args.agent_options:
        choosing.choose(call, head, args.agent_options)
    if head != before:
        head.version += 1
        call.tx.put(head)
    added, removed = names.missing_from(before.tags, head.tags), names.missing_from(head.tags, before.tags)
    if added or removed:
        log.append(call.tx, head, TagChange, call.caller.participant, added=added, removed=removed)
    return ThreadResult(thread=thread_view(call, head))


handler = http_handler(update_thread)
