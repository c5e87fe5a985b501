"""The Agents tab."""

from typing import Any

from queries.conversations.list_conversations import list_conversations
from queries.conversations.list_machines import list_machines
from threadbox.api.http import Response
from threadbox.common import limits
from web.pages.visit import Visit


def page(visit: Visit) -> Response:
    return _render(visit, "agents/agents.html", **visit.frame())


def fragment(visit: Visit) -> Response:
    return _render(visit, "agents/lists.html")


def _render(visit: Visit, template: str, **values: Any) -> Response:
    conversations = visit.ask(list_conversations, limit=limits.PAGE)
    return visit.render(template, conversations=conversations, machines=visit.every(list_machines), **values)
