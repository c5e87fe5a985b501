from datetime import timedelta
from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.export_import import mark_people, under_way
from threadbox.model.deployment import Deployment


class PauseForExport(CommandArguments):
    export_id: Id
    seconds: Annotated[int, Field(ge=0, le=60)] = Field(description="From now. 0 ends the pause.")


@command(
    "/api/exports/{export_id}/pause",
    who="admins",
    during_moves=True,
    afterwards=lambda *_: mark_people.mark_everybody(),
)
def pause_for_export(call: Call, args: PauseForExport) -> Result:
    """For `threadbox export`, when the data keeps changing under it: other commands answer busy for a while."""
    under_way.open_export(call, args.export_id)
    deployment = call.tx.expect(Deployment.at())
    deployment.paused_until = call.now + timedelta(seconds=args.seconds) if args.seconds else None
    call.tx.put(deployment)
    return Result()


handler = http_handler(pause_for_export)
