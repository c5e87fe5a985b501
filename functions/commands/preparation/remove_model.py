from threadbox.api.arguments import CommandArguments
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.outside import chat_model, setups


@command(
    "/api/model/remove", who="admins", afterwards=lambda call, *_: setups.forget_replaced(call.tx, chat_model.SERVICE)
)
def remove_model(call: Call, args: CommandArguments) -> Result:
    """Turn preparation off, and delete the model's key."""
    setups.save(call.tx, chat_model.SERVICE, None)
    return Result()


handler = http_handler(remove_model)
