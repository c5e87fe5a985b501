"""Choosing a thread's model, effort and mode."""

from typing import Annotated

from pydantic import Field

from threadbox.access import permissions
from threadbox.api.arguments import NOT_FOR_MODELS, OBJECT, Arguments, Id
from threadbox.api.call import Call
from threadbox.common.errors import invalid
from threadbox.model.head import Head
from threadbox.model.work import AgentOptions
from threadbox.threads.options import option_rules
from threadbox.threads.options.menus import menu_of
from threadbox.threads.options.option_records import RememberedOptions
from threadbox.threads.work import queue_rules
from threadbox.threads.work.assignment import set_work


class AgentOptionsArguments(Arguments):
    model: Id | None = None
    effort: Id | None = None
    mode: Id | None = None


Chosen = Annotated[
    Annotated[AgentOptionsArguments, OBJECT] | None,
    Field(description="Values from get_agent_options. What is left out stays.", json_schema_extra=NOT_FOR_MODELS),
]


def choose(call: Call, head: Head, given: AgentOptionsArguments) -> None:
    """Until a worker has reported what its client offers, only that worker can refuse a value."""
    agent_id, chosen = _own_agent(call, head), AgentOptions(**dict(given))
    work = queue_rules.with_options(head.work, chosen)
    if menu := menu_of(call.tx, agent_id, head.project.id):
        option_rules.require_offered(menu, chosen, work.options.model)
    if work != head.work:
        set_work(call.tx, head, work)
    kept = call.tx.get_or(RememberedOptions(agent_id=agent_id, project_id=head.project.id))
    if (options := option_rules.remembered(kept.options, chosen, menu)) != kept.options:
        kept.options = options
        call.tx.put(kept)


def clear(call: Call, head: Head) -> None:
    if kept := call.tx.get(RememberedOptions.at(_own_agent(call, head), head.project.id)):
        call.tx.delete(kept)
    set_work(call.tx, head, queue_rules.without_options(head.work))


def _own_agent(call: Call, head: Head) -> str:
    assignee = head.work.assignee
    permissions.require_may_choose_options(
        call.caller, assignee.person_id if assignee else call.caller.person.person_id
    )
    if assignee is None:
        raise invalid("agent_options", "the thread has no agent. Assign one first.")
    return assignee.id
