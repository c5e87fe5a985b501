"""Callbacks to subscriptions' URLs."""

from functools import partial
from typing import Any
from urllib.parse import urlsplit

from pydantic_core import to_json

from threadbox.access import permissions
from threadbox.common import ids, text
from threadbox.deliveries.courier import Attempt, Courier, Plan, public_url
from threadbox.deliveries.recheck import lock_on
from threadbox.model.accounts import Caller, Person
from threadbox.model.activity import Activity, LifecycleChange, Post, RequestEnded, TagChange
from threadbox.model.deliveries import About, Callback
from threadbox.model.head import Head
from threadbox.model.subscriptions import Subscription
from threadbox.notifications import subscription_rules
from threadbox.notifications.subscribers import subscriber_of
from threadbox.outside import standard_webhooks
from threadbox.store.transaction import Transaction
from threadbox.threads.notices import notice
from threadbox.threads.posts import privacy_rules
from threadbox.threads.posts.edit import as_it_stood

BODY_LENGTH = 4_000


def plan(tx: Transaction, callback: Callback) -> Plan:
    subscription = tx.get(Subscription.at(callback.person_id, callback.subscription_id))
    if subscription is None or subscription.disabled or (subscriber := subscriber_of(tx, subscription)) is None:
        return None
    event: dict[str, Any] = {"type": "test", "timestamp": tx.now, "data": {}}
    if callback.about:
        head = tx.expect(Head.at(callback.about.thread_id))
        if not permissions.can_read_thread(subscriber, head):
            return None
        event = _event(tx, head, callback.about, subscriber)
    event["data"]["subscription_id"] = subscription.subscription_id
    message_id = f"msg_{ids.digest(callback.cause, subscription.subscription_id)}"
    return lock_on(tx, subscriber.person) or partial(_send, subscription, message_id, to_json(event))


def _event(tx: Transaction, head: Head, about: About, subscriber: Caller) -> dict[str, Any]:
    post = tx.expect(Post.at(head.thread_id, about.post_seq)) if about.post_seq else None
    is_the_post = post and post.number == about.position.number
    activity = post if post and is_the_post else tx.expect(Activity.after_post(head.thread_id, about.position))
    data: dict[str, Any] = {
        "activity_id": ids.activity_id(head.thread_id, activity.number),
        "thread_id": head.thread_id,
        "title": head.title,
        "author": activity.author,
        "url": f"{public_url()}/app/threads/{head.thread_id}",
    }
    if post:
        body = as_it_stood(post, activity.number).body
        post = post if permissions.can_read_private(subscriber, head, post) else privacy_rules.shared_part(post)
        data |= {"post_id": post.post_id, "url": f"{public_url()}/app/post/{post.post_id}"}
        data |= {"body": text.cut(body, BODY_LENGTH), "truncated": len(body) > BODY_LENGTH, "answers": post.answers}
    if isinstance(activity, RequestEnded):
        data |= {"key": activity.question_key or None, "state": activity.ending.state}
    elif isinstance(activity, LifecycleChange):
        data |= {"change": activity.change}
    elif isinstance(activity, TagChange):
        data |= {"added_tags": activity.added, "removed_tags": activity.removed}
    elif post:
        data |= {"activity_id": ids.revision_id(head.thread_id, post.seq, activity.number)}
    return {"type": subscription_rules.kind_of(activity), "timestamp": activity.created_at, "data": data}


def _send(subscription: Subscription, message_id: str, body: bytes) -> Attempt:
    reply = standard_webhooks.send(subscription, message_id, body)
    if reply.ok:
        return Attempt("accepted")
    return Attempt("gone" if reply.status == 410 else "retry", f"It answered {reply.status}.", reply.retry_after)


def conclude(tx: Transaction, callback: Callback, attempt: Attempt) -> None:
    subscription = tx.get(Subscription.at(callback.person_id, callback.subscription_id))
    gone = attempt.result == "gone"
    if subscription is None or subscription.disabled or (attempt.problem == subscription.problem and not gone):
        return
    if gone or not subscription.problem:
        title = f"{'Callbacks stopped' if gone else 'A callback failed'}: {urlsplit(subscription.url).hostname}"
        next_step = "The subscription is disabled." if gone else "Later activity will still be sent."
        body = f"{attempt.problem} {next_step} See [Settings](/app/settings#subscriptions)."
        notice(tx, tx.expect(Person.at(callback.person_id)).participant, title, body)
    subscription.problem, subscription.disabled = attempt.problem, gone
    tx.put(subscription)


COURIER = Courier(plan, conclude)
