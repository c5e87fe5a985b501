"""Storing what a provider has sent. Posting it in a thread is a delivery, and comes later."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from itertools import islice

from threadbox.channels import pairing, reply_parser
from threadbox.channels.chat_records import Chat, ChatMessage, Echo, Identity
from threadbox.channels.delivery_records import Arrival, line_in
from threadbox.channels.outbound import statuses
from threadbox.channels.outbound.system_messages import say
from threadbox.channels.provider import Item, Provider
from threadbox.channels.webhook import Webhook
from threadbox.common import ids, limits
from threadbox.common.errors import Refusal
from threadbox.deliveries import lines
from threadbox.model.accounts import Person
from threadbox.model.messages import Blocking, Button, Inbound, Outbound, StatusReport
from threadbox.model.record import earliest_first
from threadbox.store.import_check import waits_for_import
from threadbox.store.transaction import Transaction, transact

ITEMS_PER_STEP = 8
"""A pairing, the largest, takes ten of a transaction's hundred actions."""
ECHO_FROM, ECHO_UNTIL = timedelta(seconds=-10), timedelta(seconds=30)
EXPIRED = "That code has expired. You are still paired."
WELCOME = (
    "Paired with Threadbox. Write here to give your agent a task or to answer it."
    " /new starts another thread, /inbox lists what waits for you, and /cancel stops the work."
)


def receive_update(provider: Provider, webhook: Webhook) -> None:
    """For what is known to be the provider's: a verified webhook, or what came over our own connection."""
    receive(provider, provider.parse(webhook))
    provider.acknowledge(webhook)


def welcome(kind: type[Provider], person: Person) -> Outbound:
    rule = person.escalation
    gets_all = rule and rule.after_minutes == 0 and rule.channel == kind.SOURCE.key
    offer = [Button(tap=reply_parser.EVERY_REQUEST, label="Send me every request here")]
    return Outbound(text=WELCOME, buttons=offer if kind.IS_A_BOT and not gets_all else [])


def receive(provider: Provider, items: Iterable[Item]) -> int:
    """Returns how many there were. Once it has returned, all are stored."""
    numbered, count = enumerate(items), 0
    while step := list(islice(numbered, ITEMS_PER_STEP)):
        transact(partial(_store_all, provider, step))
        count += len(step)
    return count


def _store_all(provider: Provider, step: list[tuple[int, Item]], tx: Transaction) -> None:
    channel = provider.SOURCE.key
    messages = [item for _, item in step if isinstance(item, Inbound)]
    tx.prefetch(
        *(_finished(tx, channel, each).key for each in messages),
        *(Identity.of(channel, *identity).key for each in messages for identity in each.sender.items()),
        *(ChatMessage.of(channel, item.message_id).key for _, item in step if not isinstance(item, Blocking)),
    )
    if any(waits_for_import(tx, _person_concerned(tx, channel, item)) for _, item in step):
        raise Refusal("busy", "An import is under way. Nothing was stored.")
    for index, item in step:
        if isinstance(item, StatusReport):
            statuses.report(tx, channel, item)
        elif isinstance(item, Blocking):
            _note_blocking(tx, channel, item)
        else:
            _store(tx, provider, item, index)


def _note_blocking(tx: Transaction, channel: str, blocking: Blocking) -> None:
    if person := pairing.paired_with(tx, channel, blocking.sender):
        chat = tx.expect(Chat.at(Chat.id_of(person.pairings[channel].pairing_id)))
        chat.problem = blocking.problem
        tx.put(chat)


def _person_concerned(tx: Transaction, channel: str, item: Item) -> Person | None:
    if isinstance(item, Blocking):
        return pairing.paired_with(tx, channel, item.sender)
    if isinstance(item, Inbound):
        return pairing.addressee(tx, channel, item)
    known = tx.get(ChatMessage.of(channel, item.message_id).key)
    if known and known.person_id:
        return tx.get(Person.at(known.person_id))
    return pairing.paired_with(tx, channel, item.recipient)


def _store(tx: Transaction, provider: Provider, message: Inbound, index: int) -> None:
    channel = provider.SOURCE.key
    newly_paired = pairing.pair(tx, provider, message)
    if (person := newly_paired or pairing.addressee(tx, channel, message)) is None:
        return
    if tx.get((arrival := _finished(tx, channel, message, person.person_id)).key):
        return
    if newly_paired or (message.address and pairing.is_late_code(person, channel, message)):
        chat = pairing.hear_in(tx, provider.SOURCE, person, message)
        say(tx, chat, arrival.cause, welcome(type(provider), person) if newly_paired else Outbound(text=EXPIRED))
        tx.put(arrival)
        return
    paired = person.pairings[channel]
    chat_id = Chat.id_of(paired.pairing_id, message.chat)
    if provider.REPEATS_HISTORY and message.sent_at < paired.since:
        return
    if provider.IS_BRIDGE and _is_echo(tx, channel, chat_id, message):
        tx.put(arrival)
        return
    arrival.own = message.proven and reply_parser.is_same_sender(paired.identities, message.sender)
    if arrival.own:
        pairing.learn(tx, person, channel, message.sender)
    arrival.state, arrival.person_id, arrival.pairing_id = "queued", person.person_id, paired.pairing_id
    arrival.message = message.model_copy(update={"media": message.media[: limits.FILES * 5]})
    arrival.arrived_at = tx.now if message.may_go_on else None
    # Some providers' clocks count whole seconds.
    place = f"{earliest_first(message.sent_at)}#{earliest_first(tx.now)}#{index:04d}#{arrival.cause}"
    arrival.line = (line_in(chat_id), place)
    lines.create(tx, arrival)


def _finished(tx: Transaction, channel: str, message: Inbound, person_id: str = "") -> Arrival:
    # One mail can be for several people, and for several addresses of one.
    cause = ids.digest(channel, message.message_id, message.copy_id, person_id if message.private_address else "")
    return Arrival(cause=cause, person_id="", channel=channel, state="accepted", not_before=tx.now)


def _is_echo(tx: Transaction, channel: str, chat_id: str, message: Inbound) -> bool:
    """By its id, or, where the bridge gave it another, by its words and its time."""
    known = tx.get(ChatMessage.of(channel, message.message_id).key)
    echo = tx.get(Echo.of(chat_id, message.text, tx.now).key)
    recent = echo and any(ECHO_FROM <= moment - echo.sent_at <= ECHO_UNTIL for moment in (message.sent_at, tx.now))
    return bool((known and known.post_seq is None) or recent)
