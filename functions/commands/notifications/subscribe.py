from dataclasses import replace
from typing import Annotated

from pydantic import AfterValidator, Field

from threadbox.access import permissions
from threadbox.accounts.agents import own_agent
from threadbox.api.arguments import ONE_OR_LIST, CommandArguments, Id, Name
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import SecretResult
from threadbox.common import ids, limits
from threadbox.common.errors import invalid
from threadbox.model.accounts import Caller, Token
from threadbox.model.subscriptions import ActivityKind, Filters, Subscription
from threadbox.outside import network, standard_webhooks
from threadbox.threads.load import open_thread


def _url(given: str) -> str:
    if problem := network.url_problem(given.strip()):
        raise ValueError(problem)
    return given.strip()


class Subscribe(CommandArguments):
    url: Annotated[str, Field(max_length=limits.LINK), AfterValidator(_url)] = Field(description="Public HTTPS.")
    agent_id: Id | None = Field(default=None, description="For a person, to subscribe one of their agents.")
    group_id: Id | None = Field(default=None, description='One group, or "home". Default: all that you reach.')
    thread_id: Id | None = None
    tag: Name | None = None
    kinds: Annotated[list[ActivityKind], Field(max_length=10), ONE_OR_LIST] = Field(
        default=[], description="Default: all."
    )
    mentions_only: bool = Field(default=False, description="Only what mentions the subscriber.")
    include_own: bool = Field(default=False, description="Also what the subscriber did.")


class Subscribed(SecretResult):
    SECRET = "secret"
    HOW_TO_REPLACE = "Unsubscribe, and subscribe again with a new request_id."

    subscription_id: str
    secret: str | None


@command("/api/subscriptions")
def subscribe(call: Call, args: Subscribe) -> Subscribed:
    """Have activity that you can read sent to a URL from now on, signed by the Standard Webhooks scheme."""
    person, subscriber = call.tx.expect(call.caller.person.key), call
    if args.agent_id and args.agent_id != call.caller.id:
        permissions.require_may_call(call.caller, "people")
        subscriber = replace(call, caller=Caller(person, own_agent(call, args.agent_id)))
    if args.thread_id:
        open_thread(subscriber, args.thread_id)
    filters = Filters(
        scope_id=permissions.scopes_to_read(subscriber.caller, args.group_id)[0] if args.group_id else None,
        **args.model_dump(include={"thread_id", "tag", "kinds", "mentions_only", "include_own"}),
    )
    person.subscriptions += 1
    if person.subscriptions > limits.SUBSCRIPTIONS:
        raise invalid("url", f"a person and their agents have at most {limits.SUBSCRIPTIONS} subscriptions. End one.")
    token = call.tx.expect(Token.at(person.person_id, call.caller.token_id))
    subscription = Subscription(
        subscription_id=ids.new_id("w"),
        person_id=person.person_id,
        agent_id=subscriber.caller.id if subscriber.caller.agent else None,
        token_id=token.token_id if token.kind == "api" else None,
        url=args.url,
        filters=filters,
        created_at=call.now,
    )
    call.tx.put(person)
    call.tx.put(subscription)
    return Subscribed(
        subscription_id=subscription.subscription_id, secret=standard_webhooks.secret_of(subscription.subscription_id)
    )


handler = http_handler(subscribe)
