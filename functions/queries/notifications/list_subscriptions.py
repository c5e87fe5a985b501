from datetime import datetime

from pydantic import Field

from threadbox.access import permissions
from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.model.record import Value
from threadbox.model.subscriptions import ActivityKind, Subscription
from threadbox.notifications.subscribers import subscriber_of
from threadbox.store import ranges


class SubscriptionView(Value):
    subscription_id: str
    agent_id: str | None
    token_id: str | None = Field(default=None, description="Revoking this token ends it.")
    url: str
    group_id: str | None
    thread_id: str | None
    tag: str | None
    kinds: list[ActivityKind]
    mentions_only: bool
    include_own: bool
    disabled: bool = Field(description="Its URL answered 410, or its agent or token was revoked.")
    problem: str | None = Field(description="Why its latest callback was given up.")
    created_at: datetime


@query("/api/subscriptions")
def list_subscriptions(call: Call, args: PageArguments) -> Page[SubscriptionView]:
    """Your subscriptions, and for a person their agents' too."""

    def view(subscription: Subscription) -> SubscriptionView:
        scope_id = subscription.filters.scope_id
        return SubscriptionView(
            **subscription.model_dump(
                include={"subscription_id", "agent_id", "token_id", "url", "problem", "created_at"}
            ),
            **subscription.filters.model_dump(exclude={"scope_id"}),
            group_id=permissions.HOME if scope_id == subscription.person_id else scope_id,
            disabled=subscription.disabled or subscriber_of(call.tx, subscription) is None,
        )

    partition = Subscription.partition(call.caller.person.person_id)
    stored = ranges.partition(Subscription, partition, after=paging.after(args.cursor))
    own = (each for each in stored if permissions.manages_subscription(call.caller, each))
    return paging.page(own, view, args.limit, call.room)
