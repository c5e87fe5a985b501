"""A person's request for a page."""

from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel

from queries.inbox.list_changes import list_changes
from queries.inbox.list_projects import list_projects
from threadbox.api.call import Call
from threadbox.api.http import Response
from threadbox.api.operation import Operation
from threadbox.api.paging import Page
from threadbox.threads import project_rules
from web.rendering import html

V = TypeVar("V", bound=BaseModel)


@dataclass(frozen=True)
class Visit:
    call: Call
    query: dict[str, Any]
    """From the address, and from the body of a POST."""

    def ask(self, operation: Operation[V], *passed_on: str, **arguments: Any) -> V:
        """Run a query, with the named parameters of the page's address among its arguments."""
        return operation(self.call, arguments | {name: self.query[name] for name in passed_on if name in self.query})

    def every(self, operation: Operation[Page[V]], **arguments: Any) -> list[V]:
        page = self.ask(operation, **arguments)
        items = page.items
        while page.next_cursor:
            page = self.ask(operation, cursor=page.next_cursor, **arguments)
            items += page.items
        return items

    def text(self, name: str) -> str:
        return str(self.query.get(name, "")).strip()

    def one_of(self, name: str, *choices: str) -> str:
        """The first choice, unless the address names another."""
        return self.text(name) if self.text(name) in choices else choices[0]

    @property
    def project_id(self) -> str | None:
        return project_rules.id_of(self.call.caller, self.text("project"))

    def frame(self) -> dict[str, Any]:
        """What every page has. Get it first, so that no change between now and the other reads is missed."""
        return {"cursor": self.ask(list_changes).cursor, "projects": self.every(list_projects)}

    def render(self, template: str, **values: Any) -> Response:
        scope = self.text("scope")
        return html(template, me=self.call.caller.person, base_url=self.call.base_url, scope=scope, **values)
