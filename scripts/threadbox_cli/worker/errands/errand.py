"""What an errand has at hand while it is carried out."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import anyio

from threadbox.common import text
from threadbox_cli.asking.prompts import Answered
from threadbox_cli.asking.request import Request, in_thread
from threadbox_cli.clients.driver import Failure
from threadbox_cli.repository import landing, trees
from threadbox_cli.server import api
from threadbox_cli.server.client import FOR_EVER
from threadbox_cli.server.lookout import Socket
from threadbox_cli.worker.changes.history import History, Outcome, Plan
from threadbox_cli.worker.changes.measuring import Measured, measure
from threadbox_cli.worker.changes.thread_files import ThreadFiles
from threadbox_cli.worker.folder_turns import take_turn
from threadbox_cli.worker.round import LEAVING_SECONDS
from threadbox_cli.worker.workshop import Workshop

CHANGED = "The files have changed since you looked. Look at the changes again."


@dataclass(frozen=True)
class Errand:
    id: str
    held: api.ErrandHeld
    shop: Workshop
    files: ThreadFiles
    socket: Socket
    hold: ExitStack

    @property
    def plan(self) -> Plan | None:
        """What it had decided before its worker was stopped."""
        return plan if (plan := self.files.history.plan) and plan.errand_id == self.id else None

    async def reviewed(self) -> Measured:
        """The changes, if they are still the ones that the person was shown."""
        history, measured = self.files.history, await measure(self.files)
        # An agent has the worker's token, and could have reported a diff of its own making.
        is_ours = self.held["shown_file_id"] == history.measured.get("file_id")
        if history.state != "open" or measured.revision != self.held["errand"]["revision"] or not is_ours:
            raise Failure(CHANGED)
        return measured

    async def commit_to(self, plan: Plan) -> Plan:
        """From here on it cannot be cancelled, and a worker that is killed takes it up again."""
        await self.shop.agent.call(api.hold_errand(errand_id=self.id, commit=True), FOR_EVER)
        with self.files.changing() as history:
            history.plan, history.is_reported = plan, False
        return plan

    def done(self, history: History, *sentences: str) -> Outcome:
        """Call it in the same change to the history as what it has done."""
        history.plan, history.ended = None, (self.id, outcome := Outcome(body=" ".join(filter(None, sentences))))
        return outcome

    async def thread(self) -> api.ThreadView:
        return (await self.shop.agent.call(api.get_discussion(thread_id=self.files.thread.thread_id), FOR_EVER))[
            "thread"
        ]

    async def message_through_hooks(self, measured: Measured) -> str:
        """Also puts the reviewed files into the repository itself."""
        message = (self.held["message"] or "").replace("\r\n", "\n").strip()
        message = message or text.without_plan((await self.thread())["title"]).strip() or "Changes"
        repository = self.files.repository
        await trees.copy_into(repository, measured.git, measured.tree)
        message = await landing.through_hooks(repository, measured.git.folder, measured.base, measured.tree, message)
        await self.reviewed()
        return message

    async def wait_for_folder(self, folder: Path) -> None:
        """Until no round is at work there. It is then this errand's."""
        while take_turn(folder, self.files.thread.thread_id, None, self.hold):
            await anyio.sleep(1)

    @asynccontextmanager
    async def asking(self, questions: list[api.QuestionArguments]) -> AsyncIterator[Answered | None]:
        agent = self.shop.agent
        request = Request(agent, questions, in_thread(agent, self.files.thread.thread_id))
        try:
            answered = await request.wait(lambda thread_id: self.socket)
        except anyio.get_cancelled_exc_class():
            with anyio.move_on_after(LEAVING_SECONDS, shield=True):
                await request.withdraw("The worker no longer waits for it.", 0)
            raise
        yield answered
        await request.confirm(FOR_EVER)
