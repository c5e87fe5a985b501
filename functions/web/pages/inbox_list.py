"""The inbox's rows."""

from typing import Any

from queries.groups.list_participants import list_participants
from queries.inbox.list_inbox import RUNNING, list_inbox
from queries.inbox.list_projects import list_projects
from queries.inbox.list_snoozes import list_snoozes
from threadbox.common import limits
from threadbox.inbox.row_records import Row
from web.pages import first_steps
from web.pages.visit import Visit

FIRST_ROWS = 10
"""Of each section. More follow as its end comes into view."""


def _switched_on(visit: Visit, hidden: list[str]) -> dict[str, Any]:
    """With every source off, the running switch by itself shows what is being answered."""
    if not hidden:
        return {}
    offered = [each.key for each in visit.ask(list_inbox, limit=1, section="stopped").sources if each != RUNNING]
    sources = [key for key in offered if key not in hidden]
    if RUNNING.key in hidden:
        return {"sources": sources, "running": False}
    return {"sources": sources} if sources else {"running": True}


def _gone(visit: Visit, rows: list[Row]) -> set[str]:
    """Of the agents that these rows wait for."""
    awaited = {agent_id for row in rows if row.sent for agent_id in row.sent.awaits}
    return awaited and awaited - {each.id for each in visit.every(list_participants)}


def values(visit: Visit) -> dict[str, Any]:
    order, hidden = visit.one_of("order", "sections", "newest", "oldest", "snoozed"), visit.text("hide").split()
    paging = {"cursor": visit.text("cursor"), "limit": limits.PAGE if visit.text("cursor") else FIRST_ROWS}
    wanted = {"project": visit.text("project"), "query": visit.text("q"), **paging, **_switched_on(visit, hidden)}
    if order == "snoozed":
        inbox, snoozed = visit.ask(list_inbox, limit=1, section="stopped"), visit.ask(list_snoozes, **wanted)
        sections = [{"key": order, "title": "Snoozed", "count": len(snoozed.items), **dict(snoozed)}]
    else:
        inbox = visit.ask(list_inbox, order=order, **wanted)
        sections = [dict(each) for each in inbox.sections] or [
            {"key": order, "title": f"{order.title()} first", **dict(inbox)}
        ]
    projects, rows = visit.every(list_projects), [row for section in sections for row in section["items"]]
    is_whole = not (hidden or visit.text("q") or visit.text("cursor") or visit.text("project") or order == "snoozed")
    is_idle = is_whole and first_steps.is_idle(rows)
    return {
        "list_template": "lists/inbox.html",
        "sections": sections,
        "gone": _gone(visit, rows),
        "sources": inbox.sources,
        "hidden": hidden,
        "order": order,
        "q": visit.text("q"),
        "projects": projects,
        "project_id": visit.project_id or "",
        "first_steps": first_steps.of(visit) if is_idle else None,
    }
