from pydantic import Field

from threadbox.accounts import machines
from threadbox.api.arguments import Arguments, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.model.record import Value


class GetMachineLogin(Arguments):
    code: Id


class WaitingMachine(Value):
    name: str = Field(description="What it calls itself.")


@query("/api/machine-login", who="people")
def get_machine_login(call: Call, args: GetMachineLogin) -> WaitingMachine:
    """The machine that shows this code and waits for allow_machine."""
    return WaitingMachine(name=machines.waiting_with(call.tx, args.code).name)
