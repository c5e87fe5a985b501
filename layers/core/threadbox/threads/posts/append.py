"""Appending a post: the one way that a post gets into a thread."""

from dataclasses import dataclass, field, replace
from typing import Any

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.common import ids, limits, sizes, text
from threadbox.common.errors import Refusal
from threadbox.files.load_file import attach, open_file
from threadbox.model.accounts import Agent, Participant
from threadbox.model.activity import Post
from threadbox.model.comments import Comment
from threadbox.model.head import Head, LastPost, Stake
from threadbox.model.messages import Via
from threadbox.model.questions import Question
from threadbox.model.record import Key, Record
from threadbox.model.work import Outcome
from threadbox.store.transaction import Transaction
from threadbox.threads import log, taking_part
from threadbox.threads.load import open_context, reader_of
from threadbox.threads.mentions.mention import Named, mention
from threadbox.threads.posts import comments, delivery_status, privacy_rules
from threadbox.threads.questions import approval_rules, large_actions, question_rules, requests
from threadbox.threads.questions.question_rules import Pick
from threadbox.threads.read_state import drafts, unseen_rules
from threadbox.threads.read_state.reader_records import Draft, Reader
from threadbox.threads.signals.current_signals import note_signals
from threadbox.threads.waits import reply_rules
from threadbox.threads.waits.agent_sessions import session_of
from threadbox.threads.work import held_work, queue_rules
from threadbox.threads.work.assignment import assign, assignable, confirm, dismiss_failure, set_work, takes_input_from


@dataclass(frozen=True)
class Content:
    body: str
    questions: list[Question] = field(default_factory=list)
    picks: list[Pick] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    needs_human_input: bool = False
    mentions: list[Named] = field(default_factory=list)
    attachment_ids: list[str] = field(default_factory=list)
    context_id: str | None = None
    assignee_id: str | None = None
    outcome: Outcome | None = None
    via: Via | None = None
    agent_session: str | None = None
    keeps_unseen: bool = False
    """It was written with nothing in view but the questions that it answers."""
    original_ids: list[str] = field(default_factory=list)
    """Files that only repeat the message whole, and so say nothing more."""
    forwarded: bool = False
    starts_work: bool = True


def opening_of(call: Call, content: Content) -> str:
    """The words that a title or a summary is taken from."""
    if content.body.strip():
        return content.body
    if content.questions:
        return content.questions[0].prompt
    return open_file(call, content.attachment_ids[0], "attachment_ids.0").attachment.name


def posting_keys(call: Call, thread_id: str) -> list[Key[Record]]:
    """What `append_post` reads."""
    if call.caller.agent:
        # The person's reader tells whether a snooze holds the post's push.
        person = call.caller.person
        return [Head.at(thread_id), *([Reader.at(thread_id, person.person_id)] if person.devices else [])]
    likely_assignee = call.caller.person.default_agent_id
    return [
        Head.at(thread_id),
        Draft.at(thread_id, call.caller.id),
        *([Agent.at(call.caller.id, likely_assignee)] if likely_assignee else []),
    ]


def require_postable(call: Call, head: Head) -> None:
    permissions.require_write(call.caller, head.scope_id)
    if head.archived:
        raise Refusal("archived", "This thread is archived. Start a new one, or ask an admin to restore it.")


def append_post(
    call: Call, head: Head, content: Content, *, keep_draft: bool = False, draft_version: int | None = None
) -> Post:
    """A post by the caller."""
    caller = call.caller
    require_postable(call, head)
    question_rules.require_may_ask(
        caller, "questions" if content.questions else "needs_human_input" if content.needs_human_input else None
    )
    question_rules.require_deadlines_ahead(content.questions, call.now)
    _require_own_rounds(call, head, content.questions)
    if content.context_id:
        open_context(call, content.context_id)
    if caller.agent and permissions.joins_by_posting(head):
        taking_part.add(head, caller.id, from_seq=head.posts + 1)
    content = _held_if_need_be(call, head, content)
    if content.assignee_id:
        assign(call, head, content.assignee_id)
    answered = requests.answer(
        call, head, content.picks, content.via.source.name if content.via else caller.token_label
    )
    # Comments reach a lease's holder as the reason for a denial.
    has_comments = not all(
        any(approval_rules.goes_with(comment, answer) for answer in answered.answers) for comment in content.comments
    )
    says_more = content.body.strip() or content.attachment_ids or has_comments
    for_lease_holder = answered.for_lease_holder and not says_more
    is_a_reply = caller.agent is None and not for_lease_holder and content.starts_work
    is_a_reply &= bool(says_more) or not answered.held_work
    session = session_of(caller, content.agent_session).digest if content.agent_session else None
    confirm(call, head, queue_rules.after_assignees_post(head.work, session))
    stake_before = head.people.get(caller.id, Stake()).model_copy()
    post = put_post(
        call.tx,
        head,
        caller.participant,
        body=content.body,
        questions=content.questions,
        answers=answered.answers,
        grants=answered.grants,
        comments=comments.checked(head, content.comments),
        revises=_last_plan_read(call, head) if any(map(approval_rules.is_a_plan, content.questions)) else None,
        needs_human_input=content.needs_human_input,
        mentions=mention(call, head, content.mentions),
        attachments=attach(call, head, head.posts + 1, [*content.attachment_ids, *content.original_ids]),
        person_id=caller.person.person_id,
        for_agents=[] if caller.agent else reply_rules.agents_replied_to(head, answered.asker_ids),
        for_lease_holder=for_lease_holder,
        context_id=content.context_id,
        is_input=bool(content.assignee_id) or (is_a_reply and takes_input_from(call.tx, head, caller.person)),
        via=content.via,
        forwarded=content.forwarded,
        session=session,
        outcome=content.outcome,
    )
    if caller.agent is None and head.rev and not keep_draft:
        drafts.clear(call.tx, post, draft_version)
    if caller.agent is None and content.keeps_unseen:
        looked_seq = reader_of(call.tx, head.thread_id, caller.id).looked_seq
        stake = head.people[caller.id]
        stake.posted_seq, stake.answered = unseen_rules.after_answering(stake_before, looked_seq, post)
    for asking, question, is_allowed in answered.held_work:
        if is_allowed:
            _start_held_work(call, head, asking, question)
    return post


def _held_if_need_be(call: Call, head: Head, content: Content) -> Content:
    if content.assignee_id is None or permissions.may_start_work(call.caller):
        return content
    if permissions.may_start_work(call.caller, assignee := assignable(call, head, content.assignee_id)):
        return content
    names = [open_file(call, each, "attachment_ids").attachment.name for each in content.attachment_ids]
    asking = held_work.approval(
        call.caller.participant, assignee, content.body, names, asks_too=bool(content.questions)
    )
    return replace(content, body="", questions=[asking], assignee_id=None)


def _start_held_work(call: Call, head: Head, asking: Post, question: Question) -> None:
    assert question.starts_work_for
    assign(call, head, question.starts_work_for)
    body, files = held_work.request_in(call.tx, asking, question), asking.attachments
    put_post(call.tx, head, asking.author, body=body, attachments=files, person_id=asking.person_id, is_input=True)


def _require_own_rounds(call: Call, head: Head, questions: list[Question]) -> None:
    is_the_assignee = permissions.is_assignee(call.caller, head)
    for round_id in filter(None, (each.round_id for each in questions)):
        is_the_latest = is_the_assignee and round_id == ids.round_id(head.thread_id, head.work.rounds)
        queue_rules.require_unfinished(head.work, head.work.rounds if is_the_latest else 0)


def _last_plan_read(call: Call, head: Head) -> int | None:
    if not head.last_plan:
        return None
    plan, person_id = call.tx.expect(Post.at(head.thread_id, head.last_plan)), call.caller.person.person_id
    was_answered = any(ending.state == "answered" for ending in plan.endings.values())
    is_read = was_answered or reader_of(call.tx, head.thread_id, person_id).looked_seq >= plan.seq
    return plan.seq if is_read else plan.revises


def put_post(tx: Transaction, head: Head, author: Participant, **fields: Any) -> Post:
    post = log.append(tx, head, Post, author, **fields)
    large_actions.set_apart(tx, post)
    sizes.require_fits([post], limits.POST_BYTES, "body", "Split it into several posts.")
    if head.close:
        dismiss_failure(tx, head)
    _make_latest(head, post)
    note_signals(head, post)
    if deliveries := delivery_status.owed_for(head, post):
        post.deliveries, head.last_relayed = deliveries, post.number
    requests.open_request_of(tx, head, post)
    if post.is_input:
        set_work(tx, head, queue_rules.with_input(head.work, post))
    return post


def _make_latest(head: Head, post: Post) -> None:
    head.version += 1
    head.close = None
    head.last_post = LastPost(
        seq=post.seq,
        number=post.number,
        at=post.created_at,
        author=post.author,
        preview="",
        for_agents=post.for_agents,
    )
    set_previews(head.last_post, post)
    if any(map(approval_rules.is_a_plan, post.questions)):
        head.last_plan = post.seq
    if post.seq == 1:
        head.context_id = head.context_id or post.context_id
    if post.author.kind == "human":
        head.last_reply = head.last_reply if post.for_lease_holder else post.number
        stake = head.people.setdefault(post.author.id, Stake())
        stake.posted_seq, stake.answered, stake.via = post.seq, [], post.via
    # An agent that only reports delegated work may be unable to read the thread.
    elif post.author.kind == "agent" and not (post.outcome and post.outcome.thread_id != head.thread_id):
        head.last_agent_id = post.author.id


def set_previews(last: LastPost, post: Post) -> None:
    last.preview = preview_of(post)
    shared = last.preview if post.body.strip() else preview_of(privacy_rules.shared_part(post))
    last.shared_preview = None if shared == last.preview else shared


def preview_of(post: Post) -> str:
    if post.body.strip():
        return text.preview(post.body)
    answered = [", ".join(answer.choices) or answer.text or "" for answer in post.answers]
    asked, attached = [each.prompt for each in post.questions], [each.name for each in post.attachments]
    return text.preview(" · ".join(answered + [each.text for each in post.comments] + asked + attached))
