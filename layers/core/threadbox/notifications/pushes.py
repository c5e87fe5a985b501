"""Pushes to a person's devices. Just before one is sent, `plan` cancels it if its reason has gone."""

from functools import partial

from threadbox.deliveries.courier import Attempt, Courier, Plan, public_url
from threadbox.deliveries.recheck import hold_on, lock_on, still_signalled
from threadbox.model.accounts import Person, Token
from threadbox.model.deliveries import Push
from threadbox.model.subscriptions import PushAddress
from threadbox.notifications import push_payload
from threadbox.notifications.devices import retire
from threadbox.outside import push_contact, web_push
from threadbox.store.transaction import Transaction
from threadbox.threads.notices import notice
from threadbox.threads.signals import signal_rules


def plan(tx: Transaction, push: Push) -> Plan:
    tx.prefetch(Person.at(push.person_id), PushAddress.at(push.person_id, push.device_id))
    person = tx.expect(Person.at(push.person_id))
    if (device := person.devices.get(push.device_id)) is None:
        return None
    token = tx.get(Token.at(person.person_id, device.token_id))
    if token is None or token.expired(tx.now):
        return lambda: Attempt("gone", "Its sign-in has ended.")
    address = tx.expect(PushAddress.at(push.person_id, push.device_id))
    if push.about is None:
        return lock_on(tx, person) or partial(_send, push, address, push_payload.for_test(public_url()), urgent=True)
    signalled = still_signalled(tx, push.about, person)
    if signalled is None or not signal_rules.is_wanted(signalled.signal, device):
        return None
    payload = push_payload.for_signal(*signalled, device, public_url())
    urgent = "request" in signalled.signal.kinds
    return hold_on(tx, signalled, person) or partial(_send, push, address, payload, urgent=urgent)


def _send(push: Push, address: PushAddress, payload: bytes, *, urgent: bool) -> Attempt:
    reply = web_push.send(address, payload, public_url(), topic=push.cause, urgent=urgent)
    problem = f"Its push service answered {reply.status}."
    if reply.ok:
        return Attempt("accepted")
    if reply.status in (404, 410):
        return Attempt("gone", "Its push service says that it has expired.")
    if reply.status in (408, 429) or reply.status >= 500:
        return Attempt("retry", problem, reply.retry_after)
    warning = push_contact.warning(public_url()) if reply.status == 403 else None
    return Attempt("failed", f"{problem} {warning or ''}".strip())


def conclude(tx: Transaction, push: Push, attempt: Attempt) -> None:
    person = tx.expect(Person.at(push.person_id))
    if (device := person.devices.get(push.device_id)) is None:
        return
    address = tx.expect(PushAddress.at(push.person_id, push.device_id))
    if attempt.result == "gone":
        retire(tx, person, push.device_id)
        advice = "To get them again, open [Settings](/app/settings#devices) on that device and turn them on."
        notice(tx, person.participant, f"Pushes stopped: {device.label}", f"{attempt.problem} {advice}")
    elif attempt.problem != address.problem:
        if not address.problem:
            advice = "Send a test from [Settings](/app/settings#devices). Nothing is missing from your inbox."
            notice(tx, person.participant, f"A push failed: {device.label}", f"{attempt.problem} {advice}")
        address.problem = attempt.problem
        tx.put(address)


COURIER = Courier(plan, conclude)
