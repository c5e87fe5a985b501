"""Fanning a thread's mentions out to those mentioned."""

from functools import partial

from threadbox.model.activity import Activity, Edit, Post
from threadbox.model.head import Head
from threadbox.store.transaction import Transaction, transact
from threadbox.threads import log
from threadbox.threads.mentions.mention_records import FannedOut, Mention


def fan_out_mentions(head: Head) -> None:
    if not head.last_mention:
        return
    start = transact(lambda tx: tx.get_or(FannedOut(thread_id=head.thread_id))).position
    if start.number >= head.last_mention:
        return
    for activity in transact(lambda _: [each for each in log.activities_after(head, start) if _may_mention(each)]):
        seq = activity.post_seq if isinstance(activity, Edit) else activity.seq
        transact(partial(_match_post, head, seq, None))
        if isinstance(activity, Edit) and activity.unmentioned:
            transact(partial(_match_post, head, seq, activity.unmentioned))
    transact(partial(_advance, head))


def _may_mention(activity: Activity) -> bool:
    return isinstance(activity, Edit) or (isinstance(activity, Post) and bool(activity.mentions))


def _match_post(head: Head, seq: int, participant_ids: list[str] | None, tx: Transaction) -> None:
    """By the post as it is now and under its revision, so this can run twice, late or out of order."""
    post = tx.expect(Post.at(head.thread_id, seq))
    tx.rely_on(post)
    since = {each.id: each.since for each in post.mentions if each.id != post.author.id}
    for participant_id in participant_ids or since:
        mention = Mention(
            participant_id=participant_id,
            thread_id=head.thread_id,
            scope_id=head.scope_id,
            seq=seq,
            since=since.get(participant_id, 0),
            at=post.created_at,
        )
        if participant_id in since:
            tx.overwrite(mention)
        else:
            tx.delete(mention)


def _advance(head: Head, tx: Transaction) -> None:
    fanned_out = tx.get_or(FannedOut(thread_id=head.thread_id))
    fanned_out.position = max(fanned_out.position, head.end)
    tx.put(fanned_out)
