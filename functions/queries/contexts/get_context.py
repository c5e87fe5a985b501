from threadbox.api.arguments import Arguments, Id
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.model.record import Value
from threadbox.threads.contexts.context_views import ContextView, context_view
from threadbox.threads.load import open_context


class GetContext(Arguments):
    context_id: Id


class OneContext(Value):
    context: ContextView


@query("/api/contexts/{context_id}")
def get_context(call: Call, args: GetContext) -> OneContext:
    """One context."""
    return OneContext(context=context_view(call, open_context(call, args.context_id)))
