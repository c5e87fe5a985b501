from typing import Annotated

from pydantic import Field

from threadbox.api.arguments import CommandArguments, Count, Id
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common.errors import Refusal
from threadbox.export_import import mark_people, move_rules, under_way
from threadbox.model.accounts import Person
from threadbox.model.deployment import Deployment
from threadbox.store import parameters


class FinishImport(CommandArguments):
    archive_id: Id
    items: Count
    first_person_id: Id
    keys: dict[Id, Annotated[str, Field(pattern="^[0-9a-f]{64}$")]] = {}


class ImportFinished(Result):
    keys_not_taken: list[str] = Field(description="This deployment had made its own already, and keeps them.")


@command(
    "/api/imports/{archive_id}/finish",
    who="admins",
    during_moves=True,
    afterwards=lambda *_: mark_people.mark_everybody(),
)
def finish_import(call: Call, args: FinishImport) -> ImportFinished:
    """For `threadbox import`. Your tokens and sign-ins become those of the archive's first person."""
    progress, deployment = under_way.open_import(call, args.archive_id), call.tx.expect(Deployment.at())
    person = call.tx.get(Person.at(args.first_person_id))
    if progress.items != args.items or person is None:
        raise Refusal("version_conflict", f"The import is at item {progress.items}. Run it again.", "items")
    keys = {name: key for name, key in args.keys.items() if name in move_rules.KEYS}
    for name, key in keys.items():
        parameters.write_once(f"keys/{name}", key)
    if person.person_id != deployment.first_person_id:
        under_way.become(call.tx, call.tx.expect(Person.at(deployment.first_person_id)), person)
    progress.finished, deployment.first_person_id = True, person.person_id
    call.tx.put(deployment)
    return ImportFinished(keys_not_taken=[name for name, key in keys.items() if parameters.key(name).hex() != key])


handler = http_handler(finish_import)
