"""Which chats a post is owed to, and how far it has got there."""

from typing import get_args

from threadbox.model.activity import Post
from threadbox.model.head import Head
from threadbox.model.messages import MessageStatus, PostDelivery

_RANK = get_args(MessageStatus)


def later(before: MessageStatus, reported: MessageStatus) -> MessageStatus:
    return max(before, reported, key=_RANK.index)


def status(delivery: PostDelivery) -> MessageStatus:
    """A post has got as far as its slowest part."""
    return "failed" if "failed" in delivery.parts else min(delivery.parts, key=_RANK.index)


def owed_for(head: Head, post: Post) -> list[PostDelivery]:
    """An agent's post goes to whoever last wrote in the thread from a chat."""
    chats = {person_id: stake.via for person_id, stake in head.people.items() if stake.via}
    if post.author.kind != "agent":
        return []
    return [PostDelivery(person_id=person_id, via=via, number=post.number) for person_id, via in chats.items()]
