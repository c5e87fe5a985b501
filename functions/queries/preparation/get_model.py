from pydantic import Field

from threadbox.access import permissions
from threadbox.api.arguments import Arguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.setup_arguments import SettingView, setting_views
from threadbox.model.record import Value
from threadbox.outside import chat_model, setups
from threadbox.outside.chat_model import ChatModel


class ModelView(Value):
    configured: bool
    settings: list[SettingView] = Field(description="For admins only.")


@query("/api/model", who="people")
def get_model(call: Call, args: Arguments) -> ModelView:
    """Whether a model prepares first messages."""
    values = setups.public_values(call.tx, chat_model.SERVICE)
    settings = setting_views(ChatModel, values) if permissions.may_call(call.caller, "admins") else []
    return ModelView(configured=values is not None, settings=settings)
