"""Pairing a person with an identity on a channel, and knowing them by it afterwards."""

from datetime import timedelta

from threadbox.channels import reply_parser
from threadbox.channels.chat_records import CaughtUp, Chat, Identity, PairingCode
from threadbox.channels.outbound import escalation_reviews
from threadbox.channels.provider import Provider
from threadbox.common import ids
from threadbox.model.accounts import Pairing, Person
from threadbox.model.messages import Identities, Inbound, Source
from threadbox.store.transaction import Transaction

CODE_LIFETIME = timedelta(minutes=10)
PRIVATE_ADDRESS = "private_address"


def new_pairing_code(tx: Transaction, person: Person, channel: str, *, every_request: bool) -> str:
    """It replaces their last one, so that asking for many makes none easier to guess."""
    code = ids.new_code()
    person.pairing_codes[channel] = digest = ids.digest(channel, ids.read_code(code))
    tx.put(person)
    expires_at = tx.now + CODE_LIFETIME
    tx.put(PairingCode(digest=digest, person_id=person.person_id, expires_at=expires_at, every_request=every_request))
    return code


def awaited_code(tx: Transaction, person: Person, channel: str) -> PairingCode | None:
    code = tx.get(PairingCode.at(digest)) if (digest := person.pairing_codes.get(channel)) else None
    return code if code and code.expires_at > tx.now else None


def pair(tx: Transaction, provider: Provider, message: Inbound) -> Person | None:
    """If the message is a code that somebody is waiting with."""
    channel, address = provider.SOURCE.key, provider.direct_address(message)
    if not message.proven or address is None or (code := _spend_code(tx, channel, message)) is None:
        return None
    person = tx.expect(Person.at(code.person_id))
    if (earlier := paired_with(tx, channel, message.sender)) and earlier is not person:
        unpair(tx, earlier, channel)
    before = person.pairings.get(channel)
    # The same identity again keeps its chats, so replies in their threads still reach it.
    same = before if before and reply_parser.is_same_sender(before.identities, message.sender) else None
    pairing = person.pairings[channel] = same or Pairing(
        pairing_id=ids.new_id("c"),
        identities={},
        label=message.sender_label,
        private_address=provider.new_private_address(),
        since=message.sent_at,
    )
    learn(tx, person, channel, message.sender)
    if pairing.private_address:
        _point(tx, Identity.of(channel, PRIVATE_ADDRESS, pairing.private_address), person)
    hear_in(tx, provider.SOURCE, person, message.model_copy(update={"chat": "", "address": address}))
    if provider.IS_BRIDGE:
        tx.put(tx.get_or(CaughtUp(channel=channel, through=message.sent_at)))
    tx.put(person)
    if code.every_request:
        escalation_reviews.set_rule(tx, person, 0, channel)
    else:
        escalation_reviews.review(tx, person)
    return person


def is_late_code(person: Person, channel: str, message: Inbound) -> bool:
    own = message.proven and reply_parser.is_same_sender(person.pairings[channel].identities, message.sender)
    typed = [ids.digest(channel, each) for each in reply_parser.possible_codes(message)]
    return own and person.pairing_codes.get(channel) in typed


def unpair(tx: Transaction, person: Person, channel: str) -> None:
    person.pairings.pop(channel, None)
    person.pairing_codes.pop(channel, None)
    tx.put(person)


def paired_with(tx: Transaction, channel: str, identities: Identities) -> Person | None:
    nominated = (_nominated(tx, Identity.of(channel, *each), channel) for each in identities.items())
    same = (
        each
        for each in nominated
        if each and reply_parser.is_same_sender(each.pairings[channel].identities, identities)
    )
    return next(same, None)


def addressee(tx: Transaction, channel: str, message: Inbound) -> Person | None:
    """Whose private address it came to, or else whose it is."""
    if message.private_address:
        person = _nominated(tx, Identity.of(channel, PRIVATE_ADDRESS, message.private_address), channel)
        if person and person.pairings[channel].private_address == message.private_address:
            return person
    return paired_with(tx, channel, message.sender) if message.proven else None


def learn(tx: Transaction, person: Person, channel: str, identities: Identities) -> None:
    """A provider can start to give an identity beside the known one, and later give only that."""
    known = person.pairings[channel].identities
    for kind in identities.keys() - known.keys():
        known[kind] = identities[kind]
        _point(tx, Identity.of(channel, kind, known[kind]), person)
        tx.put(person)


def current_pairing(person: Person, channel: str, pairing_id: str) -> Pairing | None:
    pairing = person.pairings.get(channel)
    return pairing if pairing and pairing.pairing_id == pairing_id and not person.removed else None


def hear_in(tx: Transaction, source: Source, person: Person, message: Inbound) -> Chat:
    """The chat of a person's own message. Its address follows their latest, since a provider's can change."""
    pairing = person.pairings[source.key]
    address = message.address | ({PRIVATE_ADDRESS: pairing.private_address} if pairing.private_address else {})
    chat = tx.get_or(
        Chat(
            chat_id=Chat.id_of(pairing.pairing_id, message.chat),
            source=source,
            person_id=person.person_id,
            pairing_id=pairing.pairing_id,
            address=address,
            heard_at=message.sent_at,
        )
    )
    if message.sent_at >= chat.heard_at:
        chat.address, chat.heard_at = address, message.sent_at
    tx.put(chat)
    return chat


def _spend_code(tx: Transaction, channel: str, message: Inbound) -> PairingCode | None:
    for typed in reply_parser.possible_codes(message):
        code = tx.get(PairingCode.at(ids.digest(channel, typed)))
        person = tx.expect(Person.at(code.person_id)) if code and code.expires_at > tx.now else None
        if code and person and not person.removed and person.pairing_codes.get(channel) == code.digest:
            del person.pairing_codes[channel]
            return code
    return None


def _nominated(tx: Transaction, blank: Identity, channel: str) -> Person | None:
    identity = tx.get(blank.key)
    person = tx.expect(Person.at(identity.person_id)) if identity else None
    return person if person and not person.removed and channel in person.pairings else None


def _point(tx: Transaction, blank: Identity, person: Person) -> None:
    identity = tx.get_or(blank)
    identity.person_id = person.person_id
    tx.put(identity)
