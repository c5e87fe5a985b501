"""Which activity a subscription is sent."""

from threadbox.common import names
from threadbox.model.activity import Activity, Edit, LifecycleChange, Post, RequestEnded, TagChange
from threadbox.model.head import Head
from threadbox.model.subscriptions import ActivityKind, Subscription


def kind_of(activity: Activity) -> ActivityKind | None:
    kinds: dict[type[Activity], ActivityKind] = {
        Post: "post",
        Edit: "edit",
        RequestEnded: "request_ended",
        LifecycleChange: "lifecycle",
        TagChange: "tags",
    }
    return kinds.get(type(activity))


def takes(subscription: Subscription, head: Head, activity: Activity, mentioned: list[str]) -> bool:
    """`mentioned` are those whose mention this very activity added."""
    wanted, kind = subscription.filters, kind_of(activity)
    return (
        kind is not None
        and not subscription.disabled
        and activity.created_at >= subscription.created_at
        and wanted.scope_id in (None, head.scope_id)
        and wanted.thread_id in (None, head.thread_id)
        and (wanted.tag is None or not names.missing_from(head.tags, [wanted.tag]))
        and (not wanted.kinds or kind in wanted.kinds)
        and (not wanted.mentions_only or subscription.subscriber_id in mentioned)
        and (wanted.include_own or activity.author.id != subscription.subscriber_id)
    )
