from threadbox.accounts.account_views import GroupView
from threadbox.accounts.groups import set_role
from threadbox.api.arguments import CommandArguments, Name
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import ids
from threadbox.model.accounts import Group


class CreateGroup(CommandArguments):
    name: Name


class GroupCreated(Result):
    group: GroupView


@command("/api/groups", who="people")
def create_group(call: Call, args: CreateGroup) -> GroupCreated:
    """Make a space to share with other people and with restricted agents. You are its owner and first member."""
    group = Group(group_id=ids.new_id("g"), name=args.name, owner_id=call.caller.id)
    set_role(call.tx, group, call.tx.expect(call.caller.person.key), "member")
    return GroupCreated(group=GroupView(id=group.group_id, name=group.name, role="member"))


handler = http_handler(create_group)
