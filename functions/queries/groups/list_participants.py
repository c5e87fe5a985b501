from pydantic import Field

from threadbox.access import permissions
from threadbox.accounts import name_rules
from threadbox.accounts.groups import open_group, readers_in
from threadbox.api import paging
from threadbox.api.arguments import Id, PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.common import names
from threadbox.model.accounts import Participant, Role


class ListParticipants(PageArguments):
    group_id: Id | None = Field(default=None, description='One group, or "home". Default: all that you reach.')


class ParticipantView(Participant):
    person_id: str = Field(description="For an agent, its person.")
    role: Role
    assignable: bool = Field(description="An agent that you may give work to.")
    owner: bool = Field(default=False, description="They own the group that group_id names.")


@query("/api/participants", tool="full")
def list_participants(call: Call, args: ListParticipants) -> Page[ParticipantView]:
    """The people and agents whom you can mention or delegate to, by name."""
    found: dict[str, ParticipantView] = {}
    for scope_id in permissions.scopes_to_read(call.caller, args.group_id):
        for each in readers_in(call, scope_id):
            person_id = each.person.person_id
            blank = ParticipantView(**dict(each.participant), person_id=person_id, role="reader", assignable=False)
            view = found.setdefault(each.id, blank)
            if permissions.can_write(each, scope_id):
                view.role = "member"
                view.assignable |= bool(
                    each.agent and permissions.may_direct(call.caller.person.person_id, each.agent, scope_id)
                )
    if args.group_id in call.caller.person.memberships and (
        owner := found.get(open_group(call, args.group_id).owner_id)
    ):
        owner.owner = True
    page = paging.sorted_page(found.values(), lambda each: names.order(each.name, each.id), args, call.room)
    for view in page.items:
        view.name = name_rules.as_seen_by(call.caller.person.person_id, view).name
    return page
