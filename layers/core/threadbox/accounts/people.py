"""Finding a person."""

from threadbox.api.call import Call
from threadbox.common.errors import not_found
from threadbox.model.accounts import Person


def open_person(call: Call, person_id: str) -> Person:
    person = call.tx.get(Person.at(person_id))
    if person is None or person.removed:
        raise not_found("person", "person_id")
    return person
