from datetime import timedelta

from threadbox import __version__
from threadbox.accounts.inspection_records import EVERYBODY, Inspection
from threadbox.api.arguments import CommandArguments
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import SecretResult
from threadbox.common import ids
from threadbox.common.errors import Refusal
from threadbox.export_import import move_rules
from threadbox.model.deployment import Deployment
from threadbox.model.record import FORMAT
from threadbox.store import parameters

LIFETIME = timedelta(days=1)


class ExportStarted(SecretResult):
    SECRET = "keys"
    HOW_TO_REPLACE = "Start another export to get them again."

    export_id: str
    format: int
    release: str
    first_person_id: str
    keys: dict[str, str] | None


@command("/api/exports", who="admins", during_moves=True)
def start_export(call: Call, args: CommandArguments) -> ExportStarted:
    """For `threadbox export`. It reads everybody's threads, so everybody sees it among their inspections."""
    deployment = call.tx.expect(Deployment.at())
    if deployment.importing:
        raise Refusal("version_conflict", "An import has not finished here. Run it again first.")
    export = Inspection(
        inspection_id=ids.new_id("x"),
        admin=call.caller.participant,
        person=EVERYBODY,
        reason="An export",
        started_at=call.now,
        ends_at=call.now + LIFETIME,
    )
    call.tx.put(export)
    return ExportStarted(
        export_id=export.inspection_id,
        format=FORMAT,
        release=__version__,
        first_person_id=deployment.first_person_id,
        keys={name: parameters.key(name).hex() for name in move_rules.KEYS},
    )


handler = http_handler(start_export)
