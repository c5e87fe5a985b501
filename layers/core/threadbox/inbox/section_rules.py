"""Which threads have a row in a person's inbox, in which section, and in what order."""

from dataclasses import dataclass, field, replace

from threadbox.common import ids, limits, names, text
from threadbox.inbox.row_records import Lane, Row, RowApproval, RowQuestion, Section, Sent, group_id_of
from threadbox.model.head import CHAT, Head, Stake
from threadbox.model.questions import OpenRequest, Question
from threadbox.model.work import Stoppage
from threadbox.threads.lifecycle import lifecycle_rules
from threadbox.threads.mentions.mention_records import Mention
from threadbox.threads.questions import one_tap_rules
from threadbox.threads.read_state import unseen_rules
from threadbox.threads.read_state.reader_records import Draft, Reader
from threadbox.threads.work import queue_rules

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


@dataclass(frozen=True)
class RowInputs:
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
        return unseen_rules.count(self.head.posts, self.stake, self.reader.looked_seq)

    @property
    def stopped_work(self) -> Stoppage | None:
        """For the thread's owner and its agent's person. A delegated task's failure goes to its parent instead."""
        head, cause = self.head, queue_rules.stoppage(self.head.work)
        is_theirs = self.person_id in (head.owner.id, head.work.assignee and head.work.assignee.person_id)
        is_reported = cause == "failed" and head.parent is not None and head.parent.delegator is not None
        return cause if is_theirs and not (is_reported or head.close) else None

    @property
    def snoozed(self) -> bool:
        return self.reader.snoozed_until is not None and self.stake.requested <= self.reader.snoozed_after

    def as_agents_see_it(self) -> "RowInputs":
        """Agents never learn of a look, a snooze or a draft."""
        return replace(
            self, reader=Reader(thread_id=self.head.thread_id, participant_id=self.person_id), draft=None, mentions=[]
        )


def place(inputs: RowInputs) -> Section:
    """The first line that matches wins."""
    if inputs.stopped_work or any(question.stopped for question in inputs.questions):
        return "stopped"
    if any(question.holds_up for question in inputs.questions):
        return "holding"
    if inputs.requests:
        return "waiting"
    if inputs.mentions or inputs.reader.marked_unread:
        return "new"
    if (sent := _sent(inputs)) and sent.checked_at is None:
        return "sent"
    if inputs.unseen:
        return "new"
    return "quiet"


def has_row(inputs: RowInputs) -> bool:
    head = inputs.head
    if head.archived:
        return False
    if head.close:
        # Somebody else's close must not hide posts that the person has never seen.
        unseen = inputs.unseen > 0 and inputs.reader.deleted_seq < head.posts
        if head.close.by == inputs.person_id or not unseen:
            return False
    if head.shelf.memory or (head.parent and not inputs.stake.posted_seq):
        return bool(inputs.requests or inputs.mentions or inputs.stopped_work)
    stake = inputs.stake
    return head.owner.id == inputs.person_id or bool(stake.posted_seq or stake.requested or inputs.mentioned)


def is_history(lane: Lane) -> bool:
    """The flat order leaves out a chat that has been read, unless it is being answered."""
    return lane.source == CHAT.key and lane.section not in UNREAD and not lane.running


def words(row: Row) -> str:
    """What the inbox's search box looks in."""
    asked, author = row.question.prompt if row.question else "", row.author.name if row.author else ""
    return "\n".join([row.title, row.preview, asked, row.project.name, row.thread_name or "", author])


def row(inputs: RowInputs) -> Row:
    head, section, status = inputs.head, place(inputs), lifecycle_rules.status(inputs.head)
    stopped_since = head.work.stopped_since if inputs.stopped_work else None
    return Row(
        thread_id=head.thread_id,
        title=head.title,
        preview=head.last_post.preview if head.last_post else "",
        author=head.last_post.author if head.last_post else None,
        project=head.project,
        group_id=group_id_of(head.scope_id),
        thread_name=head.thread_name,
        source=(head.source or CHAT).key,
        section=section,
        unread=section in UNREAD,
        unseen=inputs.unseen,
        mentioned=bool(inputs.mentions),
        marked_unread=inputs.reader.marked_unread,
        snoozed_until=inputs.reader.snoozed_until if inputs.snoozed else None,
        answered_not_sent=_answered_not_sent(inputs),
        waiting_since=min(filter(None, [stopped_since, *(each.since for each in inputs.requests)]), default=None),
        stopped_work=inputs.stopped_work,
        to_review=head.changes.to_review if head.changes and not queue_rules.is_active(head.work) else None,
        question=_leading_question(inputs),
        open_questions=len(inputs.questions),
        holds_up=len({names.fold(work) for question in inputs.questions for work in question.holds_up}),
        sent=_sent(inputs),
        status=status,
        running=status == "running" and not any(question.stopped for question in inputs.questions),
        last_post_at=head.last_post_at,
    )


def _sent(inputs: RowInputs) -> Sent | None:
    last = inputs.head.last_post
    if last is None or last.author.id != inputs.person_id or not last.for_agents:
        return None
    readers = [reader for reader in inputs.agent_readers if reader.handed >= last.number]
    handed = {reader.participant_id: reader.handed_at for reader in readers if reader.handed_at}
    awaits = [agent_id for agent_id in last.for_agents if agent_id not in handed]
    return Sent(at=last.at, checked_at=None if awaits else max(handed.values()), awaits=awaits)


def _answered_not_sent(inputs: RowInputs) -> bool:
    picked = {(answer.post_id, answer.key) for answer in inputs.draft.answers} if inputs.draft else set()
    return any((post_id, question.key) in picked for post_id, question in _asked(inputs))


def _leading_question(inputs: RowInputs) -> RowQuestion | None:
    asked = _asked(inputs)
    if not asked:
        return None
    post_id, question = min(asked, key=lambda pair: (not pair[1].stopped, not pair[1].holds_up))
    prompt = text.cut(question.prompt, limits.PREVIEW)
    labels = one_tap_rules.labels(question, one_tap_rules.ROW, alone=len(asked) == 1)
    shown = RowQuestion(post_id=post_id, key=question.key, prompt=prompt, options=[], recommended=None)
    shown.has_draft = inputs.draft is not None and inputs.draft.has_words
    if question.action:
        # Not among `options`, where a program that knows nothing of actions would offer Allow beside the prompt alone.
        shown.approval = RowApproval(action=one_tap_rules.action_text(question, one_tap_rules.ROW), options=labels)
    elif labels:
        shown.options, shown.recommended = labels, question.recommended
    return shown


def _asked(inputs: RowInputs) -> list[tuple[str, Question]]:
    return [
        (ids.post_id(request.thread_id, request.seq), question)
        for request in inputs.requests
        for question in request.questions
    ]
