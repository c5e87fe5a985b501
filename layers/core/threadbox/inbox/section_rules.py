"""Which threads have a row in a person's inbox, in which section, and in what order."""

from dataclasses import dataclass, field, replace

from threadbox.model import ids
from threadbox.model.head import CHAT, Head, Stake
from threadbox.model.inbox import Lane, Row, RowApproval, RowQuestion, Section, Sent
from threadbox.model.mentions import Mention
from threadbox.model.questions import OpenRequest, Question
from threadbox.model.readers import Draft, Reader
from threadbox.rules import approvals, lifecycle, limits, names, text

TITLES: dict[Section, str] = {
    "stopped": "Stopped on you",
    "holding": "Holding up work",
    "waiting": "Waiting on you",
    "sent": "Sent",
    "new": "New since you looked",
    "quiet": "Quiet",
}
WAITING: frozenset[Section] = frozenset({"stopped", "holding", "waiting"})
UNREAD: frozenset[Section] = WAITING | {"new"}
OPTIONS_IN_A_ROW = 4
LABEL_IN_A_ROW = 40


@dataclass(frozen=True)
class Standing:
    """All that one person's row for one thread is made from."""

    head: Head
    reader: Reader
    draft: Draft | None = None
    requests: list[OpenRequest] = field(default_factory=list)
    mentioned: bool = False
    mentions: list[Mention] = field(default_factory=list)
    """Those that the person has not seen."""
    agent_readers: list[Reader] = field(default_factory=list)
    """Of the agents that the last post is for."""

    @property
    def person_id(self) -> str:
        return self.reader.participant_id

    @property
    def stake(self) -> Stake:
        return self.head.people.get(self.person_id, Stake())

    @property
    def questions(self) -> list[Question]:
        return [question for request in self.requests for question in request.questions]

    @property
    def unseen(self) -> int:
        return max(0, self.head.posts - max(self.reader.looked_seq, self.stake.posted_seq))

    @property
    def snoozed(self) -> bool:
        return self.reader.snoozed_until is not None and self.stake.requested <= self.reader.snoozed_after

    def as_agents_see_it(self) -> "Standing":
        """Agents never learn of a look, a snooze or a draft."""
        return replace(
            self, reader=Reader(thread_id=self.head.thread_id, participant_id=self.person_id), draft=None, mentions=[]
        )


def place(standing: Standing) -> Section:
    """The first line that matches wins."""
    if any(question.stopped for question in standing.questions):
        return "stopped"
    if any(question.holds_up for question in standing.questions):
        return "holding"
    if standing.requests:
        return "waiting"
    if standing.mentions or standing.reader.marked_unread:
        return "new"
    if (sent := _sent(standing)) and sent.checked_at is None:
        return "sent"
    if standing.unseen:
        return "new"
    return "quiet"


def has_row(standing: Standing) -> bool:
    head = standing.head
    if head.archived:
        return False
    if head.close:
        # Somebody else's close must not hide posts that the person has never seen.
        unseen = standing.unseen > 0 and standing.reader.deleted_seq < head.posts
        if head.close.by == standing.person_id or not unseen:
            return False
    if head.shelf.memory or (head.parent and not standing.stake.posted_seq):
        return bool(standing.requests or standing.mentions)
    stake = standing.stake
    return head.owner.id == standing.person_id or bool(stake.posted_seq or stake.requested or standing.mentioned)


def is_history(lane: Lane) -> bool:
    """The flat order leaves out a chat that has been read, unless it is being answered."""
    return lane.source == CHAT.key and lane.section not in UNREAD and not lane.running


def words(row: Row) -> str:
    """What the inbox's search box looks in."""
    asked, author = row.question.prompt if row.question else "", row.author.name if row.author else ""
    return "\n".join([row.title, row.preview, asked, row.project.name, row.thread_name or "", author])


def row(standing: Standing) -> Row:
    head, section, status = standing.head, place(standing), lifecycle.status(standing.head)
    return Row(
        thread_id=head.thread_id,
        title=head.title,
        preview=head.last_post.preview if head.last_post else "",
        author=head.last_post.author if head.last_post else None,
        project=head.project,
        thread_name=head.thread_name,
        source=(head.source or CHAT).key,
        section=section,
        unread=section in UNREAD,
        unseen=standing.unseen,
        mentioned=bool(standing.mentions),
        marked_unread=standing.reader.marked_unread,
        snoozed_until=standing.reader.snoozed_until if standing.snoozed else None,
        answered_not_sent=_answered_not_sent(standing),
        waiting_since=min((request.since for request in standing.requests), default=None),
        question=_leading_question(standing),
        open_questions=len(standing.questions),
        holds_up=len({names.fold(work) for question in standing.questions for work in question.holds_up}),
        sent=_sent(standing),
        status=status,
        running=status == "running",
        last_post_at=head.last_post_at,
    )


def _sent(standing: Standing) -> Sent | None:
    last = standing.head.last_post
    if last is None or last.author.id != standing.person_id or not last.for_agents:
        return None
    handed = [reader.handed_at for reader in standing.agent_readers if reader.handed >= last.number]
    times = [time for time in handed if time]
    return Sent(at=last.at, checked_at=max(times) if len(times) == len(last.for_agents) else None)


def _answered_not_sent(standing: Standing) -> bool:
    picked = {(answer.post_id, answer.key) for answer in standing.draft.answers} if standing.draft else set()
    return any((post_id, question.key) in picked for post_id, question in _asked(standing))


def _leading_question(standing: Standing) -> RowQuestion | None:
    asked = _asked(standing)
    if not asked:
        return None
    post_id, question = min(asked, key=lambda pair: (not pair[1].stopped, not pair[1].holds_up))
    prompt = text.cut(question.prompt, limits.PREVIEW)
    if question.action:
        # Not among `options`, where a program that knows nothing of actions would offer Allow beside the prompt alone.
        action, options = approvals.offer(question, approvals.ROW)
        approval = RowApproval(action=action, options=options if len(asked) == 1 else [])
        return RowQuestion(
            post_id=post_id, key=question.key, prompt=prompt, options=[], recommended=None, approval=approval
        )
    # One click sends the answer, so every label must show whole.
    fits = len(question.options) <= OPTIONS_IN_A_ROW and all(
        len(each.label) <= LABEL_IN_A_ROW for each in question.options
    )
    simple = len(asked) == 1 and not question.multiple and fits
    return RowQuestion(
        post_id=post_id,
        key=question.key,
        prompt=prompt,
        options=[option.label for option in question.options] if simple else [],
        recommended=question.recommended if simple else None,
    )


def _asked(standing: Standing) -> list[tuple[str, Question]]:
    return [
        (ids.post_id(request.thread_id, request.seq), question)
        for request in standing.requests
        for question in request.questions
    ]
