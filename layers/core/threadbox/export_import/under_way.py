"""Exports and imports that are under way."""

from threadbox.access import permissions
from threadbox.accounts.inspection_records import EVERYBODY, Inspection
from threadbox.api.call import Call
from threadbox.common.errors import Refusal, not_found
from threadbox.export_import import move_rules
from threadbox.model.accounts import Person, Token
from threadbox.model.deployment import Deployment, Import
from threadbox.model.record import Record
from threadbox.store import ranges
from threadbox.store.transaction import Transaction

SCANNED_AT_ONCE = 200


def open_export(call: Call, export_id: str) -> None:
    export = call.tx.get(Inspection.at(export_id))
    if export is None or export.person != EVERYBODY:
        raise not_found("export", "export_id")
    permissions.require_under_way(call.caller, "export", export.admin.id, export.ends_at, call.now)


def import_of(call: Call, archive_id: str) -> Import:
    """The one that has begun, or a new one if the deployment holds nothing else."""
    deployment = call.tx.expect(Deployment.at())
    if deployment.imported and deployment.imported.archive_id == archive_id:
        return deployment.imported

    def owner_of(record: Record) -> Person | None:
        return call.tx.get(Person.at(person_id)) if (person_id := move_rules.belongs_to(record)) else None

    records = ranges.whole_table(page_size=SCANNED_AT_ONCE)
    found = (move_rules.other_data(each, deployment, owner_of(each)) for each in records)
    imported = (
        "part of another archive, which only that very file can finish" if deployment.importing else "another archive"
    )
    if held := imported if deployment.imported else next(filter(None, found), None):
        message = f"This Threadbox already holds {held}. Import into a new data folder or a new stack."
        raise Refusal("version_conflict", message, "archive_id")
    return Import(archive_id=archive_id)


def open_import(call: Call, archive_id: str) -> Import:
    deployment = call.tx.expect(Deployment.at())
    if not (deployment.importing and deployment.imported and deployment.imported.archive_id == archive_id):
        raise not_found("import under way", "archive_id", words="That import is not under way.")
    return deployment.imported


def become(tx: Transaction, placeholder: Person, person: Person) -> None:
    """A new deployment's first person gives way to the archive's. Their tokens and sign-ins go on working."""
    for token in ranges.partition(Token, Token.partition(placeholder.person_id)):
        if tx.room > 10:
            tx.overwrite(token.model_copy(update={"person_id": person.person_id}))
    placeholder.removed, placeholder.became = True, person.person_id
    tx.put(placeholder)
