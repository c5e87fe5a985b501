from pydantic import Field

from threadbox.access import permissions
from threadbox.accounts.groups import open_group, set_role
from threadbox.accounts.people import open_person
from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common.errors import invalid
from threadbox.model.accounts import Role


class SetMember(CommandArguments):
    group_id: Id
    person_id: Id
    role: Role = Field(default="member", description="A member writes; a reader only reads.")


@command("/api/groups/{group_id}/members", who="people")
def set_member(call: Call, args: SetMember) -> Result:
    """Add a person to a group that you own, or change their role. They can read all of its threads."""
    group = open_group(call, args.group_id)
    permissions.require_manages(call.caller, group)
    person = open_person(call, args.person_id)
    if person.person_id == group.owner_id and args.role != "member":
        raise invalid("role", "a group's owner stays a member.")
    set_role(call.tx, group, person, args.role)
    return Result()


handler = http_handler(set_member)
