"""Posts, and Threadbox's own words, out to a chat."""

from datetime import datetime
from functools import partial
from typing import NamedTuple

from threadbox.access import permissions
from threadbox.channels import registry
from threadbox.channels.chat_records import Chat, ChatMessage, Echo, SentPart
from threadbox.channels.delivery_records import Relay
from threadbox.channels.formatting.split_markdown import units
from threadbox.channels.outbound import app_links, chat_threads, finished_work, message_parts, panels, reach, statuses
from threadbox.channels.outbound.system_messages import say
from threadbox.channels.provider import ROOT, Provider, Rejected, RootGone, Throttled, WindowClosed
from threadbox.channels.turn_rules import Turn
from threadbox.common import ids
from threadbox.common.masking import masked, masked_bytes
from threadbox.deliveries.courier import Attempt, Courier, Plan, public_url
from threadbox.deliveries.recheck import still_signalled
from threadbox.model.accounts import Caller, Person
from threadbox.model.activity import Post
from threadbox.model.deliveries import About
from threadbox.model.files import File
from threadbox.model.head import Head
from threadbox.model.messages import Address, MessageStatus, Outbound
from threadbox.outside import network
from threadbox.store import bucket
from threadbox.store.transaction import Transaction
from threadbox.threads.posts import privacy_rules
from threadbox.threads.posts.edit import as_it_stood
from threadbox.threads.posts.masked_posts import masked_head, masked_post
from threadbox.threads.questions import large_actions

INTERRUPTED = "Threadbox stopped while it was sending this."
SENT_PRIVATELY = "The reply holds an approval or a diff, so it went to your personal chat."


class Sent(NamedTuple):
    message: Outbound
    parts: int
    at: datetime
    """Just before it went, so that no reply to it can seem older."""
    message_id: str | None = None
    is_summary: bool = False
    panel_id: str | None = None
    begins_anew: bool = False
    """The chat's own thread for it was gone."""


def plan(tx: Transaction, relay: Relay) -> Plan:
    tx.prefetch(Chat.at(relay.chat_id), Person.at(relay.person_id))
    chat, person = _chat_of(tx, relay), tx.expect(Person.at(relay.person_id))
    try:
        provider = reach.provider_for(tx, chat)
    except Rejected as error:
        return partial(reach.refused, error)
    template = None
    address = chat_threads.address_for(tx, chat, _thread_of(relay)) if provider.LIMITS.threads else chat.address
    if relay.about is None:
        parts = [_within_limits(provider, _masked(relay.words))] if relay.words else []
    else:
        head, post = _post_of(tx, relay.about, in_parts=provider.LIMITS.in_parts)
        if not permissions.can_read(Caller(person, None), head.scope_id):
            return lambda: Attempt("failed", "The person can no longer read this thread.")
        if _is_needless(tx, relay, relay.about, person):
            return None
        if relay.heading is None:
            # Among several threads in one chat, a message must say which it is from.
            is_elsewhere = relay.escalated or chat.thread_id != head.thread_id
            needs_one = ROOT not in address if provider.LIMITS.threads else is_elsewhere or relay.is_recalled
            relay.heading = message_parts.heading(head, post) if needs_one else ""
            if provider.IS_A_BOT and finished_work.is_told_by(post):
                closing = finished_work.messages(tx, chat, head, post, provider.LIMITS, public_url())
                relay.closing = [*map(_masked, closing)]
        if finished_work.has_the_whole_diff(relay.closing):
            post = finished_work.without_its_own_diff(post)
        parts = [*message_parts.parts(post, relay.heading, public_url(), provider.LIMITS), *relay.closing]
        parts = [part.model_copy(update={"subject": head.title}) for part in parts]
        template = message_parts.summary(head, post, public_url()) if relay.escalated and relay.part == 0 else None
    if relay.part >= len(parts):
        return None
    sent = Sent(parts[relay.part], len(parts), tx.now)
    if sent.message.ends_parts and relay.has_gaps:
        sent = sent._replace(message=message_parts.with_a_part_missing(sent.message))
    elif relay.has_gaps and relay.part >= len(parts) - len(relay.closing):
        sent = sent._replace(message=finished_work.after_a_gap(sent.message, type(provider)))
    if template and relay.is_fallback:
        sent = Sent(template, 1, tx.now, is_summary=True)
    if provider.IS_A_BOT and (sent.message.buttons or sent.message.asks):
        panel_id = ids.digest(relay.cause, relay.recipient, relay.part)[:24]
        sent = sent._replace(message=panels.prepare(tx, panel_id, chat, sent.message), panel_id=panel_id)
    if relay.state == "sending":
        return lambda: Attempt("unconfirmed", INTERRUPTED, made=sent)
    if provider.IS_BRIDGE:
        tx.overwrite(Echo.of(chat.chat_id, sent.message.text, tx.now))
    is_late = provider.LIMITS.window is not None and tx.now - chat.heard_at > provider.LIMITS.window
    file = tx.get(File.at(sent.message.file_id)) if sent.message.file_id else None
    return partial(_send, provider, address, sent, template, file, is_late=is_late or relay.is_fallback)


def _thread_of(relay: Relay) -> str | None:
    if relay.about:
        return relay.about.thread_id
    if relay.words is None:
        return None
    asked = ids.parse_post_id(relay.words.question.post_id) if relay.words.question else None
    return asked[0] if asked else relay.words.thread_id


def _chat_of(tx: Transaction, relay: Relay) -> Chat:
    """The direct chat gets what others must not read, and after a new pairing what was for a chat of the old one."""
    chat = tx.expect(Chat.at(relay.chat_id))
    paired = tx.expect(Person.at(relay.person_id)).pairings.get(chat.source.key)
    if paired and (paired.pairing_id != chat.pairing_id or _is_not_for_others(tx, relay, chat)):
        return tx.expect(Chat.at(Chat.id_of(paired.pairing_id)))
    return chat


def _is_not_for_others(tx: Transaction, relay: Relay, chat: Chat) -> bool:
    is_shared = registry.kind_of(chat.source.key).HAS_SHARED_CHATS and chat.chat_id != Chat.id_of(chat.pairing_id)
    return is_shared and relay.about is not None and privacy_rules.has_an_approval_or_a_diff(_as_sent(tx, relay.about))


def _as_sent(tx: Transaction, about: About) -> Post:
    return as_it_stood(tx.expect(Post.at(about.thread_id, about.post_seq or 0)), about.position.number)


def _post_of(tx: Transaction, about: About, *, in_parts: bool) -> tuple[Head, Post]:
    tx.prefetch(Head.at(about.thread_id), Post.at(about.thread_id, about.post_seq or 0))
    # One stored part is more than a chat is ever sent.
    post = large_actions.put_back(tx, _as_sent(tx, about), most_parts=int(in_parts))
    return masked_head(tx.expect(Head.at(about.thread_id))), masked_post(post)


def _masked(words: Outbound) -> Outbound:
    buttons = [each.model_copy(update={"label": masked(each.label)}) for each in words.buttons]
    return words.model_copy(update={"text": masked(words.text), "subject": masked(words.subject), "buttons": buttons})


def _within_limits(provider: Provider, words: Outbound) -> Outbound:
    fits = len(words.buttons) <= provider.LIMITS.buttons and units(words.text) <= provider.LIMITS.text_with_buttons
    return words if fits else words.model_copy(update={"buttons": []})


def _is_needless(tx: Transaction, relay: Relay, about: About, person: Person) -> bool:
    """An escalation whose request was seen while it waited in line. Its post then shows no delivery."""
    if not relay.escalated or relay.part or relay.state == "sending" or still_signalled(tx, about, person):
        return False
    post = tx.expect(Post.at(about.thread_id, about.post_seq or 0))
    withdrawn = statuses.delivery_of(post, relay.person_id, _part_of(relay, about))
    post.deliveries = [each for each in post.deliveries if each is not withdrawn]
    tx.put(post)
    statuses.show_change(tx, about.thread_id)
    return True


def _send(
    provider: Provider, address: Address, sent: Sent, template: Outbound | None, file: File | None, *, is_late: bool
) -> Attempt:
    try:
        if file and not file.deleted and (content := bucket.read(file.object_name)) is not None:
            return Attempt("accepted", made=sent._replace(message_id=_send_file(provider, address, file, content)))
        if not (template and is_late):
            try:
                return Attempt("accepted", made=sent._replace(message_id=provider.send(address, sent.message)))
            except RootGone:
                outside = {name: value for name, value in address.items() if name != ROOT}
                message_id = provider.send(outside, sent.message)
                return Attempt("accepted", made=sent._replace(message_id=message_id, begins_anew=True))
            except WindowClosed:
                if template is None:
                    raise
        sent = Sent(template, 1, sent.at, is_summary=True)
        return Attempt("accepted", made=sent._replace(message_id=provider.send_template(address, template)))
    except (Rejected, Throttled) as error:
        return reach.refused(error, sent)
    except network.Unanswered as error:
        # A second send could make the person read it twice, and no provider can tell us.
        return Attempt("unconfirmed", str(error), made=sent)


def _send_file(provider: Provider, address: Address, file: File, content: bytes) -> str | None:
    """A mask would break a file that is not plain text. Without its zero bytes, UTF-16 reads as that too."""
    name, plain = masked(file.attachment.name), content.replace(b"\0", b"")
    if (hidden := masked_bytes(plain)) != plain and plain != content:
        where = app_links.where(public_url(), f"/app/files/{file.file_id}")
        return provider.send(address, Outbound(text=f"{name} holds a secret, so it is not sent. It is {where}"))
    content = content if hidden == plain else hidden
    return provider.send_file(address, file.attachment.model_copy(update={"name": name, "size": len(content)}), content)


def conclude(tx: Transaction, relay: Relay, attempt: Attempt) -> None:
    sent: Sent | None = attempt.made
    chat = _chat_of(tx, relay)
    went = attempt.result in ("accepted", "unconfirmed")
    known = tx.get_or(ChatMessage.of(chat.source.key, sent.message_id)) if sent and sent.message_id else None
    if about := relay.about:
        status: MessageStatus = "failed" if not went else "sent" if known else "unconfirmed"
        where = relay.person_id, about.thread_id, _part_of(relay, about)
        if not relay.is_recalled:
            statuses.advance(tx, *where, status, attempt.problem, sent.parts if sent else 0)
        for early in known.early_reports if known else []:
            statuses.take_report(tx, *where, early)
        if went and sent and sent.is_summary:
            chat.summarised = about
    if known and sent:
        known.person_id, known.question, known.early_reports = relay.person_id, sent.message.question, []
        known.shows_action = sent.message.shows_action
        known.thread_id, known.sent = _thread_of(relay), _part_of(relay, about) if about else None
        tx.put(known)
    if about and sent and sent.message.file_id and attempt.result != "accepted":
        (thread := chat_threads.of(tx, chat, about.thread_id)).diff_id = None
        tx.put(thread)
    if went and sent:
        _note_sent(tx, relay, chat, sent)
    if went and relay.part == 0 and _is_not_for_others(tx, relay, shared := tx.expect(Chat.at(relay.chat_id))):
        say(tx, shared, ids.digest(relay.cause, relay.chat_id), Outbound(text=SENT_PRIVATELY))
    if went and sent and relay.part + 1 < sent.parts:
        relay.part, relay.has_gaps = relay.part + 1, relay.has_gaps or attempt.result == "unconfirmed"
        relay.state, relay.not_before, relay.attempts, relay.failing_since = "queued", tx.now, 0, None
    else:
        relay.words, relay.heading, relay.closing = None, None, []


def _note_sent(tx: Transaction, relay: Relay, chat: Chat, sent: Sent) -> None:
    kind, thread_id = registry.kind_of(chat.source.key), _thread_of(relay)
    # Our own words can repeat a question, and a reply to them is then for its thread.
    if thread_id and (relay.about or sent.message.question):
        chat_threads.note_sent(tx, chat, Turn(at=sent.at, thread_id=thread_id, question=sent.message.question))
    if sent.panel_id:
        panels.note_sent(tx, sent.panel_id, sent.message_id, sent.message)
    if kind.LIMITS.threads and sent.message_id and not sent.message.file_id and thread_id:
        chat_threads.remember(tx, chat, thread_id, sent.message_id, moves=sent.begins_anew)
    # No later status will come to show that the chat works again.
    if kind.IS_A_BOT and sent.message_id and chat.problem:
        chat.problem = None
        tx.put(chat)


def _part_of(relay: Relay, about: About) -> SentPart:
    return SentPart(
        post_seq=about.post_seq or 0,
        number=about.position.number,
        escalated=relay.escalated,
        part=relay.part,
        is_fallback=relay.is_fallback,
    )


COURIER = Courier(plan, conclude)
