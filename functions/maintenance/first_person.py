"""Creates the first person, an admin, unless there is one. Either way it returns a way in for them."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from threadbox.access.tokens import issue_token
from threadbox.accounts.name_rules import UNNAMED
from threadbox.accounts.sign_in import new_link
from threadbox.api.arguments import Arguments, Id, Name
from threadbox.common import ids
from threadbox.model.accounts import Person
from threadbox.model.deployment import Deployment
from threadbox.store.transaction import Transaction, transact


class FirstPerson(Arguments):
    name: Name = UNNAMED
    with_token: bool = True
    link_at: Id | None = None
    """The deployment's address, to get a sign-in link too."""


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, str]:
    args = FirstPerson.read(event)

    def step(tx: Transaction) -> dict[str, str]:
        if deployment := tx.get(Deployment.at()):
            person = tx.expect(Person.at(deployment.first_person_id))
        else:
            person = Person(person_id=ids.new_id("p"), name=args.name, admin=True, created_at=tx.now)
            tx.put(person)
            tx.put(Deployment(first_person_id=person.person_id))
        token = {"token": issue_token(tx, person, "api", "Terminal").secret} if args.with_token else {}
        link = {"link": new_link(tx, person, args.link_at).url} if args.link_at else {}
        return {"person_id": person.person_id, **token, **link}

    return transact(step)
