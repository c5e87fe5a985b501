"""Keeping on a post how far it has got."""

from threadbox.access import permissions
from threadbox.channels import pairing
from threadbox.channels.chat_records import Chat, ChatMessage, SentPart
from threadbox.model.accounts import Caller, Person
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.messages import MessageStatus, PostDelivery, StatusReport
from threadbox.store.transaction import Transaction
from threadbox.threads.notices import notice
from threadbox.threads.posts import delivery_status


def report(tx: Transaction, channel: str, reported: StatusReport) -> None:
    message = tx.get_or(ChatMessage.of(channel, reported.message_id))
    if message.sent and message.thread_id:
        advance(tx, message.person_id, message.thread_id, message.sent, reported.status, reported.reason)
    elif not (message.person_id or reported in message.early_reports) and pairing.paired_with(
        tx, channel, reported.recipient
    ):
        message.early_reports = [*message.early_reports[-4:], reported]
        tx.put(message)


def delivery_of(post: Post, person_id: str, sent: SentPart) -> PostDelivery | None:
    wanted = (person_id, sent.number, sent.escalated)
    return next((each for each in post.deliveries if (each.person_id, each.number, each.escalated) == wanted), None)


def advance(
    tx: Transaction,
    person_id: str,
    thread_id: str,
    sent: SentPart,
    status: MessageStatus,
    reason: str | None,
    parts: int = 0,
) -> None:
    """`parts` is how many the post was split into, which only its sender knows."""
    post = tx.expect(Post.at(thread_id, sent.post_seq))
    if (delivery := delivery_of(post, person_id, sent)) is None:
        return
    before = delivery.model_copy(deep=True)
    delivery.parts = delivery.parts + ["queued"] * (max(parts, sent.part + 1) - len(delivery.parts))
    delivery.parts[sent.part] = delivery_status.later(delivery.parts[sent.part], status)
    if reason and delivery.parts[sent.part] == status:
        delivery.reason = reason
    if delivery == before:
        return
    tx.put(post)
    if delivery_status.status(delivery) != delivery_status.status(before) or delivery.reason != before.reason:
        show_change(tx, thread_id)
        _tell_of_problem(tx, post, delivery)


def show_change(tx: Transaction, thread_id: str) -> None:
    """Open pages follow the head. Its version stays, so an Undo still works."""
    head = tx.expect(Head.at(thread_id))
    head.delivery_changes += 1
    tx.put(head)


def _tell_of_problem(tx: Transaction, post: Post, delivery: PostDelivery) -> None:
    """Once for each kind of failure, until something gets through."""
    chat, status = tx.expect(Chat.at(delivery.via.chat_id)), delivery_status.status(delivery)
    person = tx.expect(Person.at(chat.person_id))
    if status == "failed" and chat.problem != delivery.reason:
        chat.problem = delivery.reason
        tx.put(chat)
        readable = permissions.can_read(Caller(person, None), tx.expect(Head.at(post.thread_id)).scope_id)
        if readable and pairing.current_pairing(person, chat.source.key, chat.pairing_id):
            body = f"{delivery.reason} [Read the post here](/app/post/{post.post_id})."
            notice(tx, person.participant, f"A post did not reach you over {chat.source.name}", body)
    # Not on sent, which a failure can still follow.
    elif status in ("delivered", "read") and chat.problem:
        chat.problem = None
        tx.put(chat)
