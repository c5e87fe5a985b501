import itertools
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from typing import Any, Self

from pydantic import Field

from threadbox.access import permissions
from threadbox.api import paging
from threadbox.api.arguments import NOT_FOR_MODELS, CommandArguments, Id, LeaseSeconds, Seconds
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.common import ids, limits, sizes
from threadbox.model.head import Head
from threadbox.model.record import Value
from threadbox.threads.load import open_thread
from threadbox.threads.posts.post_views import PostView, earlier_view, post_view
from threadbox.threads.thread_views import ThreadView, thread_view
from threadbox.threads.waits import next_event
from threadbox.threads.waits.cursor import Cursor
from threadbox.threads.work import assignment, queue_rules, rounds

MOST_REWRITTEN = 10
"""Posts, since a transaction holds 4 MB."""


class ClaimWork(CommandArguments):
    timeout_seconds: Seconds = Field(
        default=0, description=f"How long to wait for work; at most {limits.WAIT_SECONDS}."
    )
    lease_seconds: LeaseSeconds = 300
    thread_id: Id | None = Field(default=None, description="Only from this thread.", json_schema_extra=NOT_FOR_MODELS)


class RoundView(Value):
    round_id: str
    thread: ThreadView
    inputs: list[PostView]
    from_others: list[str] = Field(
        default=[], description="The inputs that somebody other than your person and their agents wrote or queued."
    )
    parent_post: PostView | None = Field(default=None, description="What a subthread branched from, as it was then.")
    lease_until: datetime
    cursor: str = Field(description="For wait_for_reply: what comes after the inputs.")


class WorkClaimed(Result):
    round: RoundView | None

    @property
    def found_nothing(self) -> bool:
        return self.round is None

    def for_receipt(self) -> dict[str, Any]:
        kept = super().for_receipt()
        if self.round:
            kept["round"]["inputs"] = [post.post_id for post in self.round.inputs]
            kept["round"].pop("parent_post", None)
        return kept

    @classmethod
    def from_receipt(cls, call: Call, kept: dict[str, Any]) -> Self:
        if round := kept["round"]:
            inputs = [earlier_view(call, post_id, round["thread"]["activity_id"]) for post_id in round["inputs"]]
            parent_post = _parent_post(call, ThreadView.model_validate(round["thread"]))
            kept = kept | {"round": round | {"inputs": inputs, "parent_post": parent_post}}
        return cls.model_validate(kept)


def _parent_post(call: Call, thread: ThreadView) -> PostView | None:
    """It takes a quarter of the result at most, which leaves the rest for the input."""
    if thread.parent_post_id is None:
        return None
    return earlier_view(replace(call, room=call.room // 4), thread.parent_post_id, thread.parent_revision_id)


def _claim(call: Call, head: Head, lease_seconds: int) -> RoundView:
    """Takes as much input as one result holds. The rest waits for the next round."""
    thread = thread_view(call, head)
    parent_post = _parent_post(call, thread)
    call = replace(call, room=call.room - sizes.weight(thread) - (sizes.weight(parent_post) if parent_post else 0))
    posts, same_posts = itertools.tee(assignment.claimable_posts(call.tx, head))
    views, _ = paging.fill(posts, partial(post_view, call), limits.PAGE, call.room)
    inputs = list(islice(same_posts, len(views)))
    rounds.say_if_run_again(call.tx, head)
    assignment.set_work(call.tx, head, queue_rules.claimed(head.work, inputs, head.posts, lease_seconds, call.now))
    next_event.hand_over(call, inputs)
    for post in [each for each in inputs if each.edited_after_claim][:MOST_REWRITTEN]:
        post.edited_after_claim = False
        call.tx.put(post)
    return RoundView(
        round_id=ids.round_id(head.thread_id, head.work.rounds),
        thread=thread_view(call, head),
        inputs=views,
        from_others=[post.post_id for post in inputs if queue_rules.is_from_others(head.work, post)],
        parent_post=parent_post,
        lease_until=call.now + timedelta(seconds=lease_seconds),
        cursor=str(Cursor(head.thread_id, inputs[-1].position)),
    )


@command("/api/work/claim", who="agents", tool="full", patience=lambda args: args.timeout_seconds)
def claim_work(call: Call, args: ClaimWork) -> WorkClaimed:
    """Take the input that is queued for you in one thread, as a round; round is null if there is none. Do the work,
    then call finish_work. Before lease_until, call extend_work, or the input goes to another worker."""
    of_input = (offer for offer in rounds.offers(call) if not offer.errand)
    offered = (offer.thread_id for offer in islice(of_input, rounds.OFFERS_PER_CLAIM))
    for thread_id in [args.thread_id] if args.thread_id else offered:
        head = open_thread(call, thread_id)
        permissions.require_write(call.caller, head.scope_id)
        rounds.lapse_if_due(call.tx, head)
        if queue_rules.can_be_claimed_by(head.work, call.caller.id, call.now):
            return WorkClaimed(round=_claim(call, head, args.lease_seconds))
    return WorkClaimed(round=None)


handler = http_handler(claim_work)
