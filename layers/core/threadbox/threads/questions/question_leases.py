"""Questions that stay open only while their asker keeps asking, so that none outlives the program that waits."""

from itertools import takewhile

from threadbox.api.call import Call
from threadbox.model.accounts import SYSTEM
from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.questions import Answer
from threadbox.model.timers import Timer
from threadbox.store.transaction import Transaction
from threadbox.threads import log, timers
from threadbox.threads.load import reader_of
from threadbox.threads.posts import comments
from threadbox.threads.questions import approval_rules, question_rules, requests
from threadbox.threads.waits import reply_rules

RENEWED_AFTER = 1 / 3
"""Of a lease. Earlier calls write nothing, so an asker can look for its answer often."""


def renew(tx: Transaction, post: Post) -> None:
    for question in question_rules.open_questions(post):
        lease, renewed = requests.lease_of(tx, post, question), timers.silence(post, question, tx.now)
        if lease and renewed and renewed.due_at - lease.due_at >= (renewed.due_at - tx.now) * RENEWED_AFTER:
            lease.due_at = renewed.due_at
            tx.put(lease)


def end_if_silent(tx: Transaction, head: Head, nominated: Timer) -> None:
    if (lease := tx.get(nominated.key)) and lease.due_at <= tx.now:
        post = tx.expect(Post.at(head.thread_id, lease.post_seq))
        if lease.subject not in post.endings:
            requests.end_unanswered(tx, head, post, lease.subject, "expired", SYSTEM, approval_rules.SILENT)
            # Under its revision, so that a renewal and this cannot both win.
            tx.delete(lease)


def collect(call: Call, head: Head, post: Post, *, peek: bool) -> tuple[list[Answer], bool]:
    """The answers so far, and whether a reply that says more than those is still unread."""
    keys = [
        Post.at(head.thread_id, seq) for seq in sorted({each.answer_seq or 0 for each in post.endings.values()}) if seq
    ]
    if not keys:
        return [], False
    call.tx.prefetch(*keys)
    answering = [call.tx.expect(key) for key in keys]
    reader = reader_of(call.tx, head.thread_id, call.caller.id)
    since = takewhile(lambda activity: activity.number > reader.handed, log.newest_first(head))
    unread = head.last_event > reader.handed and any(reply_rules.is_reply_to(each, call.caller.id) for each in since)
    # The mark covers all that came before it, so it must not pass a reply that nobody has handed over.
    if not (unread or peek) and answering[-1].number > reader.handed:
        reader.handed, reader.handed_at = answering[-1].number, call.now
        call.tx.put(reader)
    if not peek:
        _mark_received(call.tx, head, post)
    answers = [_with_comments(answer, each) for each in answering for answer in each.answers]
    return [answer for answer in answers if answer.post_id == post.post_id], unread


def _mark_received(tx: Transaction, head: Head, post: Post) -> None:
    if new := {key: each for key, each in post.endings.items() if each.received is False}:
        post.endings |= {key: each.model_copy(update={"received": True}) for key, each in new.items()}
        head.delivery_changes += 1
        timers.swap(tx, None, timers.received(post, tx.now))
        tx.put(post)
        tx.put(head)


def _with_comments(answer: Answer, post: Post) -> Answer:
    """A client takes only a text as the reason for a denial."""
    if not (own := [each for each in post.comments if approval_rules.goes_with(each, answer)]):
        return answer
    return answer.model_copy(update={"text": "\n\n".join(filter(None, [answer.text, comments.in_words(own)]))})
