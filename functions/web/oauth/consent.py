"""The page on which a person lets an app act as one of their agents."""

from functools import partial
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from pydantic import Field

from commands.accounts.update_agent import update_agent
from queries.accounts.list_agents import list_agents
from queries.accounts.list_apps import list_apps
from queries.accounts.list_lost_threads import list_lost_threads
from threadbox.access import permissions
from threadbox.access.move_lock import require_no_move
from threadbox.accounts.agents import new_agent, own_agent
from threadbox.api.arguments import ONE_OR_LIST, Arguments, Id, Name
from threadbox.api.call import Call
from threadbox.api.credentials import authenticated_call
from threadbox.api.event import Event
from threadbox.api.http import Response, body_bytes, form_fields
from threadbox.common import limits
from threadbox.common.errors import invalid
from threadbox.oauth import clients, oauth_rules
from web.pages.visit import Visit
from web.rendering import html, redirect


class _Decision(Arguments):
    decision: Literal["Allow", "Deny"]
    agent_id: Id | None = None
    name: Name | None = None
    may_read_all: bool = False
    may_start_work: bool = False
    restricted: bool = False
    group_ids: Annotated[list[Id], Field(max_length=limits.GROUPS), ONE_OR_LIST] = []


def respond(event: Event) -> Response:
    """The request stays in the address, and is checked again when the form comes back. Only our page can send that."""
    from authlib.oauth2 import OAuth2Error

    call = authenticated_call(event)
    permissions.require_may_call(call.caller, "people")
    require_no_move(call.deployment, call.caller, call.now, writes=True)
    try:
        return _decide(call, event) if event.http_method == "POST" else _ask(call, event)
    except clients.Unacceptable as problem:
        return html("oauth/refused.html", status=400, why=problem.words, advice=problem.advice, back=None)
    except OAuth2Error as error:
        # Anybody can register an address, so the person is not sent there unasked.
        back = _from_us(dict(error()[2])["Location"], call) if error.redirect_uri else None
        return html(
            "oauth/refused.html",
            status=400,
            why="It asked to connect in a way that Threadbox does not accept.",
            advice=error.get_error_description() or error.error,
            back=back,
            host_of=oauth_rules.host_of,
        )


def _checked(call: Call, event: Event) -> Any:
    from threadbox.oauth.server import Request, Server

    server = Server(call.tx, call.base_url)
    server.defer_anonymous_errors = False
    return server.get_consent_grant(Request("GET", call.base_url, event.raw_query_string))


def _ask(call: Call, event: Event) -> Response:
    if clients.is_an_address(client_id := str(form_fields(event.raw_query_string).get("client_id", ""))):
        clients.read_document(client_id)
    grant, visit = call.transact(lambda call: _checked(call, event)), Visit(call, {})
    name, host = grant.client.record.name, oauth_rules.host_of(grant.redirect_uri)
    agents = sorted(visit.every(list_agents), key=lambda agent: agent.created_at)
    before = next((app.agent.id for app in visit.every(list_apps) if (app.name, app.host) == (name, host)), None)
    return visit.render(
        "oauth/consent.html",
        form_leads_elsewhere=True,
        name=name,
        before=next((agent for agent in agents if agent.id == before), None),
        described_at=oauth_rules.host_of(client_id) if clients.is_an_address(client_id) else None,
        host=host,
        is_loopback=oauth_rules.is_loopback(grant.redirect_uri),
        agents=agents,
    )


def _decide(call: Call, event: Event) -> Response:
    form = form_fields(body_bytes(event).decode("latin-1"))
    decision = _Decision(decision="Deny") if form.get("decision") == "Deny" else _Decision.read(form)
    if decision.restricted and not decision.group_ids:
        raise invalid("group_ids", "go back and choose a group, or do not restrict the agent.")
    if decision.agent_id and decision.restricted:
        call.transact(lambda call: _checked(call, event))
        restriction = {"agent_id": decision.agent_id, "group_ids": decision.group_ids}
        if list_lost_threads(call, restriction).items:
            raise invalid("group_ids", "that would end this agent's open questions or work. Restrict it in Settings.")
        update_agent(call, restriction)
    return redirect(_from_us(call.transact(partial(_answer, event, decision)), call))


def _answer(event: Event, decision: _Decision, call: Call) -> str:
    grant, agent = _checked(call, event), None
    if decision.decision == "Allow" and decision.agent_id:
        agent = own_agent(call, decision.agent_id)
    elif decision.decision == "Allow":
        agent = new_agent(
            call, decision.name or grant.client.record.name, decision.group_ids if decision.restricted else None
        )
        agent.may_read_all = agent.may_start_work = False
    if agent:
        # A box that is not ticked takes nothing from the agent's own tokens, which None leaves as they are.
        agent.may_read_all = decision.may_read_all or (False if agent.may_read_all is False else None)
        agent.may_start_work = decision.may_start_work or (False if agent.may_start_work is False else None)
        call.tx.put(agent)
    return str(grant.server.create_authorization_response(grant.request, agent, grant).headers["location"])


def _from_us(address: str, call: Call) -> str:
    """So that a client which talks to several servers cannot be misled about whose answer this is."""
    return f"{address}&{urlencode({'iss': call.base_url})}"
