from pydantic import Field

from threadbox.api.arguments import Arguments
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import query
from threadbox.model.record import Value
from threadbox.outside import push_contact


class PushKey(Value):
    public_key: str = Field(description="The applicationServerKey to subscribe with.")
    warning: str | None


@query("/api/push-key", who="people")
def get_push_key(call: Call, args: Arguments) -> PushKey:
    """The key that this Threadbox signs its pushes with. It is made on first use."""
    # Here, so that the function that all queries share does not import cryptography.
    from threadbox.outside import web_push

    return PushKey(public_key=web_push.public_key(), warning=push_contact.warning(call.base_url))


handler = http_handler(get_push_key)
