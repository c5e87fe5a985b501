from pydantic import Field

from threadbox.accounts import machines
from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.threads import notices


class AllowMachine(CommandArguments):
    code: Id = Field(description="What `threadbox login` shows.")
    may_read_all: bool = Field(default=False, description="Like may_start_work, what its agents get.")
    may_start_work: bool = False


class MachineAllowed(Result):
    name: str


@command("/api/machines", who="people")
def allow_machine(call: Call, args: AllowMachine) -> MachineAllowed:
    """Let a machine set up agents and workers of its own. list_tokens lists it, and revoke_token ends it and them."""
    login = machines.waiting_with(call.tx, args.code)
    login.person_id, login.may_read_all, login.may_start_work = call.caller.id, args.may_read_all, args.may_start_work
    # So that one which is allowed at the last moment can still collect its credential.
    login.expires_at = call.now + machines.LOGIN_LIFETIME
    call.tx.put(login)
    notices.new_machine(call.tx, call.caller.person, login.name)
    return MachineAllowed(name=login.name)


handler = http_handler(allow_machine)
