"""Checking what comments point at."""

from threadbox.common import comment_text, ids
from threadbox.common.errors import not_found
from threadbox.model.comments import Comment
from threadbox.model.head import Head


def checked(head: Head, comments: list[Comment]) -> list[Comment]:
    """A file may have left its post by an edit since, and the comment must not be lost over that."""
    for index, comment in enumerate(comments):
        place = ids.parse_post_id(comment.post_id)
        if place is None or place[0] != head.thread_id or place[1] > head.posts:
            raise not_found("post in this thread", f"comments.{index}.post_id")
    return comments


def in_words(comments: list[Comment]) -> str:
    return comment_text.in_words(each.model_dump() for each in comments)
