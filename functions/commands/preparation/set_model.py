from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.api.setup_arguments import SetupArguments
from threadbox.outside import chat_model, setups
from threadbox.outside.chat_model import ChatModel


@command("/api/model", who="admins", afterwards=lambda call, *_: setups.forget_replaced(call.tx, chat_model.SERVICE))
def set_model(call: Call, args: SetupArguments) -> Result:
    """Have a model prepare first messages. The settings are url, model and, if its server needs one, key."""
    before = setups.load(call.tx, chat_model.SERVICE, ChatModel)
    setups.save(call.tx, chat_model.SERVICE, args.applied_to(before, ChatModel))
    return Result()


handler = http_handler(set_model)
