from functools import partial
from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import CommandArguments, Count, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import limits
from threadbox.common.errors import Refusal, invalid
from threadbox.export_import import mark_people, move_rules, under_way
from threadbox.export_import.archived_items import ArchivedItem
from threadbox.model.accounts import Person
from threadbox.model.deployment import Deployment
from threadbox.model.record import Record
from threadbox.store.transaction import transact


class ImportItems(CommandArguments):
    archive_id: Id
    position: Count = Field(description="How many items come before these.")
    items: Annotated[list[ArchivedItem], Field(min_length=1, max_length=limits.IMPORT_BATCH)]


def _record(item: ArchivedItem, field: str) -> Record:
    try:
        record = item.record()
    except (ValueError, RecursionError):
        raise invalid(field, "that is not an item that this Threadbox knows.") from None
    if not move_rules.may_be_imported(record):
        raise invalid(field, "that item is of a kind that no archive holds.")
    return record


@command("/api/imports/{archive_id}/items", who="admins", during_moves=True)
def import_items(call: Call, args: ImportItems) -> Result:
    """For `threadbox import`. From the first batch until finish_import, the deployment does nothing else."""
    records = [_record(item, f"items.{index}") for index, item in enumerate(args.items)]
    progress = under_way.import_of(call, args.archive_id)
    if progress.finished or args.position + len(records) <= progress.items:
        return Result(replayed=True)
    if args.position != progress.items:
        raise Refusal("version_conflict", f"The import is at item {progress.items}. Run it again.", "position")
    if not call.caller.person.in_import:
        transact(partial(mark_people.mark_importer, call.caller.person.person_id))
    for record in records:
        if isinstance(record, Person):
            record.in_import = True
        # Rows keep the revisions that they were made from, so those must not change.
        record.rev -= 1
        call.tx.overwrite(record)
    deployment = call.tx.expect(Deployment.at())
    deployment.imported = progress.model_copy(update={"items": progress.items + len(records)})
    call.tx.put(deployment)
    return Result()


handler = http_handler(import_items)
