"""Messages from a chat, into a thread."""

from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from threadbox.api.call import Call
from threadbox.channels import pairing, registry
from threadbox.channels.chat_records import Chat
from threadbox.channels.delivery_records import Arrival, Relay, line_out
from threadbox.channels.inbound import later_versions, media, route
from threadbox.channels.inbound.incoming import IncomingMessage
from threadbox.channels.provider import Provider, Rejected
from threadbox.common import limits, text
from threadbox.common.errors import Refusal
from threadbox.deliveries import lines
from threadbox.deliveries.courier import Attempt, Courier, Plan, public_url
from threadbox.model.accounts import Caller, Person
from threadbox.model.deliveries import LinePlace
from threadbox.model.messages import Inbound
from threadbox.model.record import Key
from threadbox.outside import network
from threadbox.store import ranges
from threadbox.store.transaction import Transaction

MOST_RETRIES = 3
"""The chat's later messages wait meanwhile."""


@dataclass
class Fetched:
    message: Inbound
    """With a note for each file that could not be kept."""
    file_ids: list[str] = field(default_factory=list)
    original_ids: list[str] = field(default_factory=list)


def plan(tx: Transaction, arrival: Arrival) -> Plan:
    message = arrival.message
    if message is None or not _is_paired(tx, arrival):
        arrival.message = None
        return None
    if arrival.attempts > MOST_RETRIES + 1:
        # Attempts that never ended: something in its files breaks the function, and must not block the chat.
        return lambda: Attempt("failed", "Threadbox could not read them.")
    patient = arrival.attempts < MOST_RETRIES
    if patient and _is_being_written_to(tx, arrival, message):
        # It may be the reply to that very send, which says what it quotes and which thread the chat is on.
        return lambda: Attempt("retry")
    if message.in_album and not message.edited_at:
        if arrival.attempts == 0:
            # The rest follows within a moment, and the agent should get all of it at once.
            return lambda: Attempt("retry")
        message = _with_its_album(tx, arrival, message)
    is_needed = message.media or registry.kind_of(arrival.channel).IS_BRIDGE
    provider = registry.configured(tx, arrival.channel) if is_needed else None
    return partial(_fetch, provider, arrival, message, patient=patient)


def _with_its_album(tx: Transaction, arrival: Arrival, message: Inbound) -> Inbound:
    """The others keep their place in the line, and then find nothing left to add."""
    places = islice(ranges.partition(LinePlace, arrival.line[0]), limits.FILES) if arrival.line else ()
    waiting = (tx.get(Key[Arrival](*place.delivery)) for place in places)
    album = [
        each.message for each in waiting if each and each.message and each.message.message_id == message.message_id
    ]
    album = sorted((each for each in album if not each.edited_at), key=lambda each: each.copy_id)
    words = "\n\n".join(each.text for each in album if each.text)
    files = [file for each in album for file in each.media]
    captions = {number: caption for each in album for number, caption in each.captions.items() if caption}
    return message.model_copy(update={"text": words, "media": files, "captions": captions})


def _is_paired(tx: Transaction, arrival: Arrival) -> bool:
    return bool(pairing.current_pairing(tx.expect(Person.at(arrival.person_id)), arrival.channel, arrival.pairing_id))


def _is_being_written_to(tx: Transaction, arrival: Arrival, message: Inbound) -> bool:
    firsts = (lines.first_in(line_out(Chat.id_of(arrival.pairing_id, chat))) for chat in {"", message.chat})
    relays = (tx.get(key) for key in firsts if key)
    return any(isinstance(each, Relay) and each.about and each.state == "sending" for each in relays)


def _fetch(provider: Provider | None, arrival: Arrival, message: Inbound, *, patient: bool) -> Attempt:
    message = (provider.completed(message) if provider else message).model_copy(deep=True)
    fetched = Fetched(message)
    for index, each in enumerate(message.media):
        try:
            if provider is None:
                raise Rejected("The channel has been removed.")
            if index >= limits.FILES:
                raise Rejected(f"A post has at most {limits.FILES} files.")
            kept = fetched.original_ids if each.is_original else fetched.file_ids
            kept.append(media.keep_as_file(provider, arrival, message, index))
            continue
        except Refusal as refusal:
            if refusal.code != "quota_exceeded":
                raise
            problem = refusal.words
        except (Rejected, network.Barred) as error:
            problem = str(error)
        except (network.Unreached, network.Unanswered) as error:
            if patient:
                return Attempt("retry", str(error))
            problem = str(error)
        message.notes.append(f"[{text.cut(media.name_of(each), 40)} was not kept. {problem}]")
    return Attempt("accepted", made=fetched)


def conclude(tx: Transaction, arrival: Arrival, attempt: Attempt) -> None:
    message, arrival.message = arrival.message, None
    if message is None or not _is_paired(tx, arrival):
        return
    if attempt.made is None and message.media:
        message.notes.append(f"[Its files were not kept. {attempt.problem}]")
    fetched: Fetched = attempt.made or Fetched(message)
    message, kind = fetched.message, registry.kind_of(arrival.channel)
    message.text = text.fitting(message.text, limits.CHAT_TEXT_BYTES + 100)
    if not (message.text.strip() or message.notes or fetched.file_ids):
        return
    call = Call(Caller(tx.expect(Person.at(arrival.person_id)), None), public_url(), tx=tx)
    incoming = IncomingMessage(call, kind, arrival.cause, message, fetched.file_ids, fetched.original_ids)
    if not arrival.own:
        incoming.post_as_from_outside()
    elif not (kind.MESSAGES_CHANGE and later_versions.take_as_revision(incoming)) and message.address:
        route.post_as_own(incoming)


COURIER = Courier(plan, conclude)
