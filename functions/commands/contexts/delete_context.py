from threadbox.access import permissions
from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.threads.load import open_context


class DeleteContext(CommandArguments):
    context_id: Id


@command("/api/contexts/{context_id}/delete")
def delete_context(call: Call, args: DeleteContext) -> Result:
    """Delete a context. Its threads lose their chip and work as before."""
    context = open_context(call, args.context_id)
    permissions.require_write(call.caller, context.scope_id)
    call.tx.delete(context)
    return Result()


handler = http_handler(delete_context)
