"""Messages from a chat, into a thread."""

from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from threadbox.api.call import Call
from threadbox.channels import pairing, registry
from threadbox.channels.chat_records import Chat
from threadbox.channels.delivery_records import Arrival, Relay, line_out
from threadbox.channels.inbound import later_versions, media, route, split_texts
from threadbox.channels.inbound.incoming import IncomingMessage
from threadbox.channels.provider import Provider, Rejected
from threadbox.common import limits, text
from threadbox.common.errors import Refusal
from threadbox.deliveries import lines
from threadbox.deliveries.courier import Attempt, Courier, Plan, public_url
from threadbox.model.accounts import Caller, Person
from threadbox.model.deliveries import Delivery, LinePlace
from threadbox.model.messages import Inbound
from threadbox.model.record import Key
from threadbox.outside import network
from threadbox.store import ranges
from threadbox.store.transaction import Transaction

MOST_RETRIES = 3
"""The chat's later messages wait meanwhile."""
TOO_LONG = f"[Only its first {limits.CHAT_TEXT_BYTES:,} bytes were kept.]"


@dataclass
class Fetched:
    message: Inbound
    """With a note for each file that could not be kept."""
    file_ids: list[str] = field(default_factory=list)
    original_ids: list[str] = field(default_factory=list)
    later_parts: list[Key[Delivery]] = field(default_factory=list)
    """The arrivals whose words it holds."""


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
    if message.may_go_on and not message.edited_at:
        later = [each for each in _in_line(tx, arrival) if each.key != arrival.key]
        parts = split_texts.parts_of(arrival, later)
        if patient and len(parts) > len(later) and split_texts.may_have_more(parts[-1], tx.now):
            return lambda: Attempt("retry")
        fetched = Fetched(split_texts.joined(parts), later_parts=[each.key for each in parts[1:]])
        return lambda: Attempt("accepted", made=fetched)
    is_needed = message.media or registry.kind_of(arrival.channel).IS_BRIDGE
    provider = registry.configured(tx, arrival.channel) if is_needed else None
    return partial(_fetch, provider, arrival, message, patient=patient)


def _in_line(tx: Transaction, arrival: Arrival) -> list[Arrival]:
    places = islice(ranges.partition(LinePlace, arrival.line[0]), limits.FILES) if arrival.line else ()
    return [each for place in places if (each := tx.get(Key[Arrival](*place.delivery))) and each.message]


def _with_its_album(tx: Transaction, arrival: Arrival, message: Inbound) -> Inbound:
    """The others keep their place in the line, and then find nothing left to add."""
    waiting = _in_line(tx, arrival)
    album = [each.message for each in waiting if each.message and each.message.message_id == message.message_id]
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
    for part in (tx.expect(Key[Arrival](each.pk, each.sk)) for each in fetched.later_parts):
        part.message = None
        tx.put(part)
    if (fitting := text.fitting(message.text, limits.CHAT_TEXT_BYTES + 100)) != message.text:
        message.text, message.notes = fitting, [*message.notes, TOO_LONG]
    if not (message.text.strip() or message.notes or fetched.file_ids):
        return
    call = Call(Caller(tx.expect(Person.at(arrival.person_id)), None), public_url(), tx=tx)
    incoming = IncomingMessage(call, kind, arrival.cause, message, fetched.file_ids, fetched.original_ids)
    if not arrival.own:
        incoming.post_as_from_outside()
        if message.may_be_automatic:
            route.ask_if_automatic(incoming)
    elif not (kind.MESSAGES_CHANGE and later_versions.take_as_revision(incoming)) and message.address:
        route.post_as_own(incoming)


COURIER = Courier(plan, conclude)
