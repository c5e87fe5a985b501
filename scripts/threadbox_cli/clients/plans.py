"""For a client that ends its turn with a plan, and would leave plan mode only in its own terminal."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from threadbox_cli.asking import prompts
from threadbox_cli.clients.driver import Ask, Listener

DISMISSED = "The plan was dismissed, so nothing was done."


async def decide(
    listener: Listener, plan: str, folder: Path, go_on: Callable[[str, bool], Awaitable[None]], context: str = ""
) -> bool:
    """`go_on` gets what to tell the model, and whether it is still to plan. False if the person dismissed it."""
    approval = prompts.Approval("Go ahead with this plan?", prompts.action("plan", "plan", {"plan": plan}, str(folder)))
    async with listener.asking(Ask([approval.question()], context)) as answered:
        if answered:
            [answer] = answered.answers.values()
            is_allowed = approval.is_allowed_by(answer)
            words = "Your person allowed the plan. Carry it out." if is_allowed else prompts.denial(answer)
            await go_on(words, not is_allowed)
    return answered is not None
