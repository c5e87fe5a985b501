"""Which options can be chosen, which are remembered, and which hold."""

from threadbox.common.errors import invalid
from threadbox.model.work import AgentOptions
from threadbox.threads.options.option_records import PLAN, Menu, OptionsInUse


def efforts_of(menu: Menu, model: str | None) -> list[str]:
    return next((each.efforts for each in menu.models if each.value == (model or menu.usual.model)), [])


def asks(menu: Menu, mode: str | None) -> bool:
    return any(each.asks for each in menu.modes if each.value == mode)


def require_offered(menu: Menu, chosen: AgentOptions, model: str | None) -> None:
    """`model` is the one that will hold."""
    offered = {
        "model": [each.value for each in menu.models],
        "effort": efforts_of(menu, model),
        "mode": [each.value for each in menu.modes],
    }
    for name, value in chosen.model_dump(exclude_none=True).items():
        if value not in offered[name]:
            leave = " A mode that does not ask needs a worker with --allow-unasked." * (name == "mode")
            advice = f"It offers: {', '.join(offered[name]) or 'none'}.{leave}"
            raise invalid(f"agent_options.{name}", f"this agent does not offer that {name}.", advice=advice)


def remembered(before: AgentOptions, chosen: AgentOptions, menu: Menu | None) -> AgentOptions:
    """A thread from a chat starts with these unseen, so a mode that does not ask is chosen anew each time."""
    mode = chosen.mode if menu and asks(menu, chosen.mode) and chosen.mode != PLAN else None
    return AgentOptions(
        model=chosen.model or before.model, effort=chosen.effort or before.effort, mode=mode or before.mode
    )


def to_start_with(remembered: AgentOptions, menu: Menu | None, *, by_its_person: bool) -> AgentOptions:
    """Work from an agent gets a remembered mode only where that is stricter than what the client does by itself."""
    is_stricter = menu is not None and not asks(menu, menu.usual.mode)
    return remembered if by_its_person else AgentOptions(mode=remembered.mode if is_stricter else None)


def holding(menu: Menu, chosen: AgentOptions, in_use: OptionsInUse, *, mode_has_arrived: bool) -> AgentOptions:
    """For the next turn."""
    model = chosen.model or in_use.model or menu.usual.model
    efforts = (each for each in (chosen.effort, in_use.effort, menu.usual.effort) if each in efforts_of(menu, model))
    mode = (in_use.mode if mode_has_arrived else None) or chosen.mode or menu.usual.mode
    return AgentOptions(model=model, effort=next(efforts, None), mode=mode)
