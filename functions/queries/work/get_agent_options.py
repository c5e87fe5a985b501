from pydantic import Field

from threadbox.access import permissions
from threadbox.api.arguments import Arguments, Id, Name
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.common.errors import invalid
from threadbox.model.accounts import Agent
from threadbox.model.record import Value
from threadbox.model.work import AgentOptions
from threadbox.threads import project_rules
from threadbox.threads.load import open_thread
from threadbox.threads.options import option_rules
from threadbox.threads.options.menus import menu_of
from threadbox.threads.options.option_records import Menu, OptionsInUse, RememberedOptions
from threadbox.threads.work.worker_records import Progress


class GetAgentOptions(Arguments):
    thread_id: Id | None = None
    agent_id: Id | None = Field(default=None, description="Instead, for a thread that is yet to be started.")
    project: Name | None = None


class AgentOptionsView(Value):
    menu: Menu | None = Field(default=None, description="What its client offers. Null until a worker has reported it.")
    current: AgentOptions = Field(default=AgentOptions(), description="What its next turn will use.")
    from_next_round: list[str] = Field(default=[], description="Those of them that the running round does not have.")
    is_yours: bool = Field(default=False, description="You can choose them.")


@query("/api/agent-options", who="people")
def get_agent_options(call: Call, args: GetAgentOptions) -> AgentOptionsView:
    """An agent's model, effort and mode, the others that its client offers, and the client's commands."""
    if args.thread_id:
        return _of_a_thread(call, args.thread_id)
    if args.agent_id is None:
        raise invalid("thread_id", "name a thread or an agent.")
    project_id = project_rules.named(call.caller, args.project or permissions.HOME_NAME).id
    is_yours = call.tx.get(Agent.at(call.caller.id, args.agent_id)) is not None
    if not (menu := menu_of(call.tx, args.agent_id, project_id) if is_yours else None):
        return AgentOptionsView()
    chosen = call.tx.get_or(RememberedOptions(agent_id=args.agent_id, project_id=project_id)).options
    current = option_rules.holding(menu, chosen, OptionsInUse(), mode_has_arrived=False)
    return AgentOptionsView(menu=menu, current=current, is_yours=True)


def _of_a_thread(call: Call, thread_id: str) -> AgentOptionsView:
    head = open_thread(call, thread_id)
    work, progress = head.work, call.tx.get_or(Progress(thread_id=thread_id))
    if work.assignee is None or (menu := menu_of(call.tx, work.assignee.id, head.project.id)) is None:
        return AgentOptionsView()
    in_use = progress.in_use if progress.agent_id == work.assignee.id else OptionsInUse()
    current = option_rules.holding(
        menu, work.options, in_use, mode_has_arrived=progress.mode_version == work.mode_version
    )
    is_running = work.round is not None and progress.round == work.rounds and in_use != OptionsInUse()
    is_yours = permissions.may_choose_options(call.caller, work.assignee.person_id)
    return AgentOptionsView(
        # Somebody's own commands and skills are their business.
        menu=menu if is_yours else menu.model_copy(update={"commands": []}),
        current=current,
        from_next_round=[name for name, value in current if is_running and value not in (None, getattr(in_use, name))],
        is_yours=is_yours,
    )
