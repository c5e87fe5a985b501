from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import CommandArguments, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.background.project_thread import project
from threadbox.common import limits
from threadbox.export_import import under_way
from threadbox.model.head import Head


class ProjectImport(CommandArguments):
    archive_id: Id
    thread_ids: Annotated[list[Id], Field(max_length=limits.BATCH)]


@command("/api/imports/{archive_id}/project", who="admins", during_moves=True, keeps_receipt=False)
def project_import(call: Call, args: ProjectImport) -> Result:
    """For `threadbox import`: bring rows up to date that the export caught a moment behind their threads."""
    under_way.open_import(call, args.archive_id)
    call.tx.prefetch(*map(Head.at, args.thread_ids))
    for head in filter(None, map(call.tx.get, map(Head.at, args.thread_ids))):
        project(head)
    return Result()


handler = http_handler(project_import)
