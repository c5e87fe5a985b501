"""Finding what an agent's client offers."""

from threadbox.store import ranges
from threadbox.store.transaction import Transaction
from threadbox.threads.options.option_records import Menu, ProjectMenu


def menu_of(tx: Transaction, agent_id: str, project_id: str) -> Menu | None:
    """A thread in none of the worker's projects works in one of them all the same."""
    found = tx.get(ProjectMenu.at(agent_id, project_id))
    found = found or next(ranges.partition(ProjectMenu, ProjectMenu.partition(agent_id), page_size=1), None)
    return found.menu if found else None
