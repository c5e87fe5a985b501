"""A person's devices."""

from threadbox.api.call import Call
from threadbox.common.errors import not_found
from threadbox.model.accounts import Device, Person
from threadbox.model.subscriptions import PushAddress
from threadbox.store.transaction import Transaction


def open_device(call: Call, device_id: str) -> tuple[Person, Device]:
    person = call.tx.expect(call.caller.person.key)
    if device_id not in person.devices:
        raise not_found("device", "device_id")
    return person, person.devices[device_id]


def retire(tx: Transaction, person: Person, device_id: str) -> None:
    del person.devices[device_id]
    tx.put(person)
    tx.delete(tx.expect(PushAddress.at(person.person_id, device_id)))
