from threadbox.access import permissions
from threadbox.accounts.groups import is_orphaned, open_group, set_role
from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common.errors import invalid, not_found
from threadbox.model.accounts import Person


class RemoveMember(CommandArguments):
    group_id: Id
    person_id: Id


@command("/api/groups/{group_id}/members/{person_id}/remove", who="people")
def remove_member(call: Call, args: RemoveMember) -> Result:
    """Take a person and their agents out of a group, from the next request, or leave it yourself. Posts stay.
    Its last member cannot leave."""
    group = open_group(call, args.group_id)
    if args.person_id == call.caller.id:
        # Whoever has left must still be able to replay this.
        call.scopes_used.clear()
    else:
        permissions.require_manages(call.caller, group)
    if args.person_id not in group.member_ids:
        raise not_found("member", "person_id")
    was_kept = not is_orphaned(call.tx, group)
    set_role(call.tx, group, call.tx.expect(Person.at(args.person_id)), None)
    if was_kept and is_orphaned(call.tx, group):
        raise invalid("person_id", "a group must keep a member, or its threads are lost. Add another member first.")
    return Result()


handler = http_handler(remove_member)
