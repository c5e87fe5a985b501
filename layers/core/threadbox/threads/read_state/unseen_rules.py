"""How many of a thread's posts a person has not seen. Writing in a thread normally shows that they have read it."""

from threadbox.common import ids
from threadbox.model.activity import Post
from threadbox.model.head import Stake

MOST_REMEMBERED = 40
"""The head must stay small. Beyond this, a few posts too many count as unseen."""


def count(posts: int, stake: Stake, looked_seq: int) -> int:
    read = max(looked_seq, stake.posted_seq)
    return max(0, posts - read - sum(seq > read for seq in stake.answered))


def after_answering(before: Stake, looked_seq: int, answer: Post) -> tuple[int, list[int]]:
    """A stake's `posted_seq` and `answered`, after an answer that was given without opening the thread."""
    asked = {place[1] for each in answer.answers if (place := ids.parse_post_id(each.post_id))}
    answered = sorted({*before.answered, *asked, answer.seq})[-MOST_REMEMBERED:]
    skips_any = count(answer.seq, before.model_copy(update={"answered": answered}), looked_seq) > 0
    return (before.posted_seq, answered) if skips_any else (answer.seq, [])
