"""A context as callers see it."""

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.model.head import Project
from threadbox.model.record import Value
from threadbox.threads import project_rules
from threadbox.threads.contexts.context_records import Context
from threadbox.threads.load import find_context


class ContextView(Value):
    context_id: str
    title: str
    link: str | None
    project: Project
    group_id: str | None


def context_view(call: Call, context: Context) -> ContextView:
    return ContextView(
        context_id=context.context_id,
        title=context.title,
        link=context.link,
        project=project_rules.as_called_by(call.caller, context.project),
        group_id=permissions.group_id_of(call.caller, context.scope_id),
    )


def chip(call: Call, context_id: str | None) -> ContextView | None:
    """None if it is deleted or hidden. Any other failure is an error, and must not look like either."""
    context = find_context(call, context_id) if context_id else None
    return context_view(call, context) if context else None
