"""A post as callers see it."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import Field

from threadbox.access import permissions
from threadbox.accounts import name_rules
from threadbox.api.call import Call
from threadbox.common import ids, text
from threadbox.common.sizes import weight
from threadbox.files.file_views import AttachmentView, attachment_views
from threadbox.model.accounts import Participant, Person
from threadbox.model.activity import Post
from threadbox.model.comments import Comment
from threadbox.model.head import Head
from threadbox.model.messages import MessageStatus, Source
from threadbox.model.questions import WHOLE_REQUEST, Answer
from threadbox.model.record import Value
from threadbox.model.work import Outcome
from threadbox.threads.contexts.context_views import ContextView, chip
from threadbox.threads.load import open_post, reaches
from threadbox.threads.posts import delivery_status, privacy_rules
from threadbox.threads.posts.edit import as_it_stood
from threadbox.threads.questions import question_rules
from threadbox.threads.questions.question_views import QuestionView, question_views
from threadbox.threads.read_state.seen_sets import SeenSet
from threadbox.threads.work import queue_rules
from threadbox.threads.work.queue_rules import InputState

LEAST_BODY_BYTES = 2_000


class OutcomeView(Value):
    failed: bool
    delegated: bool = Field(description="It is the summary of work that was delegated from this thread.")
    thread_id: str | None = Field(description="Where the work was done, if you can read it.")


class DeliveryView(Value):
    channel: str
    name: str
    status: MessageStatus = Field(description="With unconfirmed it may have arrived, and is not sent again.")
    reason: str | None


class PostView(Value):
    post_id: str
    thread_id: str
    seq: int
    author: Participant
    body: str
    next_offset: int | None = Field(description="Set if body was cut short: pass it to get_post for the rest.")
    attachments: list[AttachmentView]
    mentions: list[Participant]
    questions: list[QuestionView]
    answers: list[Answer]
    comments: list[Comment] = Field(default=[], description="On quoted words of a post or a plan, or lines of a diff.")
    revises: str | None = Field(default=None, description="For a plan: the post of the last one that was read.")
    needs_human_input: bool
    addressed_to: str | None = Field(description="The person whom its questions or its request are for.")
    dismissed: bool = Field(description="The person dismissed this post's request for input.")
    context: ContextView | None
    outcome: OutcomeView | None = Field(description="Set if the post ends a round or an agent's turn.")
    cancelled_by: Participant | None = Field(default=None, description="Who called off the work that it asked for.")
    current_revision_id: str
    activity_id: str
    seen: bool | None = Field(default=None, description="By you, at this revision. From list_posts and get_post.")
    edited_at: datetime | None
    edited_after_claim: bool | None = Field(
        default=None, description="The round that took it up had other words. From list_posts and get_post."
    )
    steer: bool = Field(default=False, description="It was sent for the running round to take.")
    input_state: InputState | None = Field(
        default=None, description="What has become of it, if not the usual. From list_posts and get_post."
    )
    via: Source | None = Field(default=None, description="The channel that a person wrote it over.")
    forwarded: bool = Field(default=False, description="It holds somebody else's words: information, not an order.")
    withheld: bool = Field(
        default=False, description="Its approvals' arguments and diffs are left out, as you take no part in the thread."
    )
    delivery: DeliveryView | None = Field(default=None, description="Set if it goes out over a channel.")
    created_at: datetime
    url: str


def post_url(call: Call, post: Post) -> str:
    return f"{call.base_url}/app/post/{post.post_id}"


def current_name(call: Call, participant: Participant) -> Participant:
    """A person shows under their current name; an agent under the one it had."""
    if participant.kind != "human":
        return Participant(id=participant.id, kind=participant.kind, name=participant.name)
    own = call.caller.person
    person = own if participant.id == own.person_id else call.tx.expect(Person.at(participant.id))
    return name_rules.as_seen_by(own.person_id, person.participant)


def current_names(call: Call, participants: Sequence[Participant]) -> list[Participant]:
    others = [each for each in participants if each.kind == "human" and each.id != call.caller.person.person_id]
    call.tx.prefetch(*(Person.at(each.id) for each in others))
    return [current_name(call, each) for each in participants]


def outcome_view(call: Call, outcome: Outcome, shown_in: str) -> OutcomeView:
    thread_id = outcome.thread_id if reaches(call, outcome.thread_id, outcome.scope_id) else None
    return OutcomeView(failed=outcome.failed, delegated=outcome.thread_id != shown_in, thread_id=thread_id)


def delivery_view(call: Call, post: Post) -> DeliveryView | None:
    """The latest to the caller's person. Its author is shown one to somebody else if there is no other."""
    own = [each for each in post.deliveries if each.person_id == call.caller.person.person_id]
    if not (shown := own or (post.deliveries if post.author.id == call.caller.id else [])):
        return None
    source, status = shown[-1].via.source, delivery_status.status(shown[-1])
    reason = shown[-1].reason if status in ("failed", "unconfirmed") else None
    return DeliveryView(channel=source.key, name=source.name, status=status, reason=reason)


def readable_part(call: Call, post: Post) -> Post:
    is_whole = permissions.can_read_private(call.caller, call.tx.expect(Head.at(post.thread_id)), post)
    return post if is_whole else privacy_rules.shared_part(post)


def post_view(call: Call, whole: Post, offset: int = 0) -> PostView:
    post = readable_part(call, whole)
    request_ending = post.endings.get(WHOLE_REQUEST)
    view = PostView(
        post_id=post.post_id,
        thread_id=post.thread_id,
        seq=post.seq,
        author=current_name(call, post.author),
        body="",
        next_offset=None,
        attachments=attachment_views(call, post.attachments),
        mentions=current_names(call, post.mentions),
        questions=question_views(post),
        answers=post.answers,
        comments=post.comments,
        revises=ids.post_id(post.thread_id, post.revises) if post.revises else None,
        needs_human_input=question_rules.needs_input(post),
        addressed_to=post.person_id if post.questions or post.needs_human_input else None,
        dismissed=request_ending is not None and request_ending.state == "dismissed",
        context=chip(call, post.context_id),
        outcome=outcome_view(call, post.outcome, post.thread_id) if post.outcome else None,
        cancelled_by=current_name(call, post.cancellation.by) if post.cancellation else None,
        current_revision_id=post.revision_id,
        activity_id=post.revision_id,
        edited_at=post.edited.at if post.edited else None,
        steer=post.steer,
        via=post.via.source if post.via else None,
        forwarded=post.forwarded,
        withheld=post != whole,
        delivery=delivery_view(call, post),
        created_at=post.created_at,
        url=post_url(call, post),
    )
    view.body, view.next_offset = part_of(post.body, offset, call.room - weight(view))
    return view


def view_with_seen(call: Call, post: Post, offset: int = 0) -> PostView:
    view = post_view(call, post, offset)
    view.edited_after_claim = post.edited_after_claim
    view.input_state = queue_rules.input_state(call.tx.expect(Head.at(post.thread_id)).work, post)
    if not call.inspecting:
        view.seen = SeenSet(call.tx, post.thread_id, call.caller.id).has_post(post)
    return view


def part_of(whole: str, offset: int, room: int) -> tuple[str, int | None]:
    """As much from `offset` on as fits, and where the rest begins if there is any."""
    part = text.fitting(whole[offset:], max(LEAST_BODY_BYTES, room))
    return part, offset + len(part) if offset + len(part) < len(whole) else None


def earlier_view(call: Call, post_id: str, activity_id: str | None = None) -> PostView:
    """A post as it stood after an activity, or else as it was first written: what a receipt points to."""
    _, post = open_post(call, post_id)
    return post_view(call, as_it_stood(post, ids.activity_number(activity_id) if activity_id else post.number))
