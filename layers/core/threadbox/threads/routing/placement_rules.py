"""The scope and the project of a new thread."""

from typing import NamedTuple

from threadbox.access import permissions
from threadbox.model.accounts import Caller
from threadbox.model.head import Head, Project
from threadbox.threads import project_rules
from threadbox.threads.contexts.context_records import Origin


class Place(NamedTuple):
    scope_id: str
    project: Project


def place(
    caller: Caller, group_id: str | None, project: str | None, context: Origin | None = None, *, at_home: bool = False
) -> Place:
    """The group given, else the context's scope, else the caller's own. `at_home` puts the home before them."""
    home = caller.person.person_id
    if at_home and permissions.can_write(caller, home):
        scope = permissions.scopes(caller)[home]
    elif context and not group_id and not at_home:
        # A reader cannot start a thread beside the context, so theirs goes home. That is the only fallback.
        falls_back = not permissions.can_write(caller, context.scope_id) and permissions.can_write(caller, home)
        scope_id = home if falls_back else context.scope_id
        permissions.require_write(caller, scope_id)
        scope = permissions.scopes(caller)[scope_id]
    else:
        scope = permissions.scope_to_create_in(caller, group_id)
    return Place(
        scope.id, context.project if context and not project else project_rules.named(caller, project or scope.name)
    )


def beside(caller: Caller, parent: Head, group_id: str | None) -> Place:
    """Where a child goes. In another scope it does not take the parent's project, whose name is not for them."""
    elsewhere = place(caller, group_id, None) if group_id else None
    return elsewhere if elsewhere and elsewhere.scope_id != parent.scope_id else Place(parent.scope_id, parent.project)
