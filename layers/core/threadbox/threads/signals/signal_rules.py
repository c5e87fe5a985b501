"""Who is to be told of a post, and until when."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from threadbox.model.accounts import Device, SignalKind
from threadbox.model.activity import Post
from threadbox.model.head import Head, Stake
from threadbox.model.questions import WHOLE_REQUEST
from threadbox.threads.questions import question_rules
from threadbox.threads.read_state.reader_records import Reader

Reason = SignalKind | Literal["account"]
"""No device can turn off what is about the account itself."""


class Signal(NamedTuple):
    person_id: str
    number: int
    """The revision that raised it."""
    kinds: frozenset[Reason]


def in_force(head: Head, post: Post) -> list[Signal]:
    """A post keeps the revision that added each mention and its flag. So what an edit removes takes its signal with
    it, and adding it again is another signal."""
    causes: dict[tuple[str, int], set[Reason]] = defaultdict(set)
    for mentioned in post.mentions:
        if mentioned.kind == "human" and mentioned.id != post.author.id:
            causes[mentioned.id, mentioned.since].add("mention")
    if post.outcome and post.outcome.thread_id == post.thread_id:
        causes[head.owner.id, post.number].add("finished")
    if post.person_id and post.ends_errand:
        causes[post.person_id, post.number].add("finished")
    if post.person_id and post.author.kind == "system":
        causes[post.person_id, post.number].add("account")
    elif post.person_id:
        for number in _requests(head, post, post.person_id):
            causes[post.person_id, number].add("request")
        if _questions_dealt_with(post):
            causes.pop((post.person_id, post.number), None)
    return [Signal(person_id, number, frozenset(kinds)) for (person_id, number), kinds in causes.items()]


def raised_by(head: Head, post: Post, number: int) -> list[Signal]:
    return [signal for signal in in_force(head, post) if signal.number == number]


def after_looks(signal: Signal, head: Head, post: Post, reader: Reader) -> Signal:
    """A look ends "the reply is ready", and neither a mention nor a request."""
    looked = max(reader.looked_seq, head.people.get(signal.person_id, Stake()).posted_seq) >= post.seq
    return signal._replace(kinds=signal.kinds - {"finished"}) if looked else signal


def is_wanted(signal: Signal, device: Device) -> bool:
    return not signal.kinds.isdisjoint([*device.kinds, "account"])


def is_stopped(signal: Signal, post: Post) -> bool:
    return "request" in signal.kinds and any(question.stopped for question in question_rules.open_questions(post))


def _requests(head: Head, post: Post, person_id: str) -> Iterator[int]:
    if question_rules.open_questions(post):
        yield post.number
    replied = not post.flagged_by_edit and head.people.get(person_id, Stake()).posted_seq > post.seq
    if post.needs_human_input and WHOLE_REQUEST not in post.endings and not replied:
        yield post.flagged_by_edit or post.number


def _questions_dealt_with(post: Post) -> bool:
    states = {post.endings[each.key].state if each.key in post.endings else "open" for each in post.questions}
    return bool(states & {"answered", "dismissed"}) or ("withdrawn" in states and "open" not in states)
