from threadbox.access import permissions
from threadbox.accounts.groups import open_group, people_in, set_role
from threadbox.api.arguments import CommandArguments, Id, Name
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result


class RenameGroup(CommandArguments):
    group_id: Id
    name: Name


@command("/api/groups/{group_id}", who="people")
def rename_group(call: Call, args: RenameGroup) -> Result:
    """Give a group that you own another name. Its threads keep their projects."""
    group = open_group(call, args.group_id)
    permissions.require_manages(call.caller, group)
    group.name = args.name
    for person in people_in(call, group.group_id):
        set_role(call.tx, group, person, person.memberships[group.group_id].role)
    return Result()


handler = http_handler(rename_group)
