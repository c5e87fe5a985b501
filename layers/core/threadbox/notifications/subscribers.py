"""Whose a subscription is."""

from threadbox.access import permissions
from threadbox.api.call import Call
from threadbox.common.errors import not_found
from threadbox.model.accounts import Agent, Caller, Person, Token
from threadbox.model.subscriptions import Subscription
from threadbox.store.transaction import Transaction


def open_subscription(call: Call, subscription_id: str) -> Subscription:
    subscription = call.tx.get(Subscription.at(call.caller.person.person_id, subscription_id))
    if subscription is None or not permissions.manages_subscription(call.caller, subscription):
        raise not_found("subscription", "subscription_id")
    return subscription


def subscriber_of(tx: Transaction, subscription: Subscription) -> Caller | None:
    """As they are now: None if they, or the token that subscribed, have lost their access."""
    person = tx.expect(Person.at(subscription.person_id))
    agent = tx.expect(Agent.at(person.person_id, subscription.agent_id)) if subscription.agent_id else None
    token_gone = subscription.token_id and tx.get(Token.at(person.person_id, subscription.token_id)) is None
    return None if person.removed or (agent and agent.revoked) or token_gone else Caller(person, agent)


def end_subscription(tx: Transaction, subscription: Subscription) -> None:
    person = tx.expect(Person.at(subscription.person_id))
    person.subscriptions -= 1
    tx.put(person)
    tx.delete(subscription)
