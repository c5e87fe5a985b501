from typing import Annotated

from pydantic import Field

from threadbox import __version__
from threadbox.api.arguments import Arguments, Count, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import query
from threadbox.common.errors import invalid
from threadbox.export_import import move_rules, under_way
from threadbox.model.deployment import Import
from threadbox.model.record import FORMAT


class GetImport(Arguments):
    archive_id: Id
    format: Count
    release: Annotated[str, Field(pattern=r"^[0-9]{1,5}(\.[0-9]{1,5}){2}$")]


@query("/api/imports/{archive_id}", who="admins")
def get_import(call: Call, args: GetImport) -> Import:
    """For `threadbox import`: how far an archive has got. It refuses one that this deployment cannot take."""
    if args.format > FORMAT or move_rules.is_newer(args.release):
        raise invalid(
            "release", f"the archive is from a newer Threadbox than this one, {__version__}. Upgrade it first."
        )
    return under_way.import_of(call, args.archive_id)


handler = http_handler(get_import)
