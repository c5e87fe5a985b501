from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from threadbox.access import permissions
from threadbox.api.arguments import NOT_BLANK, ONE_OR_LIST, Id, Name, Title, UpdateArguments
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import limits
from threadbox.common.errors import invalid
from threadbox.threads import project_rules
from threadbox.threads.contexts.context_records import Context
from threadbox.threads.contexts.context_views import ContextView, context_view
from threadbox.threads.load import open_context
from threadbox.threads.routing import placement_rules


class PutContext(UpdateArguments):
    context_id: Id | None = Field(default=None, description="Change this context instead of making one.")
    title: Annotated[Title, NOT_BLANK] | None = None
    link: Annotated[str, Field(max_length=limits.LINK), AfterValidator(str.strip)] | None = None
    project: Name | None = Field(default=None, description="Threads started on the context are listed under it.")
    group_id: Id | None = None
    clear: Annotated[list[Literal["link"]], ONE_OR_LIST] = []


class ContextPut(Result):
    context: ContextView


def _new(call: Call, args: PutContext) -> Context:
    if args.title is None:
        raise invalid("title", "a new context needs a title. Add it.")
    scope_id, project = placement_rules.place(call.caller, args.group_id, args.project)
    context_id = Context.new_id(scope_id, project.id)
    return Context(context_id=context_id, scope_id=scope_id, project=project, title=args.title, made_by=call.caller.id)


@command("/api/contexts")
def put_context(call: Call, args: PutContext) -> ContextPut:
    """Record the page, file or pull request that threads are about. Pass its context_id when you write."""
    context = open_context(call, args.context_id) if args.context_id else _new(call, args)
    permissions.require_write(call.caller, context.scope_id)
    if args.group_id and permissions.scopes_to_read(call.caller, args.group_id) != [context.scope_id]:
        raise invalid("group_id", "a context stays where it was made. Make another there.")
    args.apply_to(context, "title", "link")
    if args.project:
        context.project = project_rules.named(call.caller, args.project)
    call.tx.put(context)
    call.scopes_used.add(context.scope_id)
    return ContextPut(context=context_view(call, context))


handler = http_handler(put_context)
