from pydantic import Field

from threadbox.accounts.groups import is_orphaned, set_role
from threadbox.accounts.inspection import put_on_record
from threadbox.accounts.people import open_person
from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common.errors import not_found
from threadbox.model.accounts import Group, Person


class RecoverGroup(CommandArguments):
    group_id: Id
    person_id: Id | None = Field(default=None, description="Its new owner. Default: yourself.")


@command("/api/groups/{group_id}/recover", who="admins")
def recover_group(call: Call, args: RecoverGroup) -> Result:
    """Give an owner to a group that has no member left. That is recorded, and shown to its last owner."""
    group = call.tx.get(Group.at(args.group_id))
    if group is None or not is_orphaned(call.tx, group):
        raise not_found("group without a member", "group_id", words="That group has a member again.")
    owner = open_person(call, args.person_id or call.caller.id)
    put_on_record(call, call.tx.expect(Person.at(group.owner_id)).participant, "group", group.name)
    group.owner_id = owner.person_id
    set_role(call.tx, group, owner, "member")
    return Result()


handler = http_handler(recover_group)
