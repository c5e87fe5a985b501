"""threadbox work"""

import shutil
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from threadbox.common import limits
from threadbox_cli.clients import registry
from threadbox_cli.commands.identity import acting_client
from threadbox_cli.commands.shared import command_line, data_option, interrupt_on_signals
from threadbox_cli.machine.log import say
from threadbox_cli.machine.places import data_folder
from threadbox_cli.machine.tasks import run_until_stopped
from threadbox_cli.server import api
from threadbox_cli.server.agents import acting_as, acting_as_worker, make_default_if_none
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import FOR_EVER, Client, persistently
from threadbox_cli.worker import claim_loop
from threadbox_cli.worker.folders import named
from threadbox_cli.worker.menus import LEAVE
from threadbox_cli.worker.options import Options

DEFAULT_JOBS = 3
_OWN_PROGRAMS = [each for each in registry.having("driver") if each != registry.ANY_AGENT]


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, type=click.UNPROCESSED)
@click.option("--with", "client_name", type=click.Choice(_OWN_PROGRAMS), help="The agent client to drive.")
@click.option("--acp", is_flag=True, help="COMMAND is an agent that speaks the Agent Client Protocol.")
@click.option(
    "--dir",
    "folders",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A folder to work in, offered as a project. Repeat it for each. Default: this one.",
)
@click.option("--jobs", type=click.IntRange(1, 32), help=f"How many threads work at once. Default: {DEFAULT_JOBS}.")
@click.option("--worktree", is_flag=True, help="Give each thread a git worktree and a branch of its own.")
@click.option(LEAVE, "allows_unasked", is_flag=True, help="Also offer the modes in which the agent asks for nothing.")
@click.option("--as", "name", metavar="NAME", help="The agent to work as, made if need be. Default: one of its own.")
@click.option(
    "--lease-seconds",
    type=click.IntRange(1, limits.LEASE_SECONDS),
    default=60,
    show_default=True,
    help="How long after this worker dies its input goes to another.",
)
@data_option
def work(name: str | None, data: Path | None, **given: Any) -> None:
    """Work on an agent's threads, until interrupted.

    With --with or --acp, each thread is one conversation with that agent, and its permissions, questions and plans
    come to your inbox. After --with, any words that follow -- are passed on to the client.

    Otherwise COMMAND runs once per round, never through a shell. It gets the conversation on standard input, and what
    it prints is posted as the reply. If it exits with an error, that is posted as a failure. Cancelling stops it.

    With an agent's THREADBOX_TOKEN it works as that agent. Otherwise it has an agent of its own, or the one named by
    --as, which becomes your default agent if you have none.

    \b
      threadbox work --with claude --dir ~/shop --dir ~/blog --worktree
      threadbox work --acp -- qwen --acp
      threadbox work -- llm
    """
    options = checked(data=data, **given)
    interrupt_on_signals()
    with suppress(KeyboardInterrupt):
        agent, me = persistently(partial(sign_on, options, name, data), FOR_EVER)
        place = ["--project", next(iter(options.folders))] if options.folders else []
        example = command_line("send", "Hello", "--to", me["name"], *place, data=data)
        where = f" in {', '.join(map(str, options.folders.values()))}" * bool(options.folders)
        how = ", with a worktree for each thread" if options.worktrees else ", on your own files" * bool(where)
        say(f"Working as {me['name']}{where}{how}." + f" Press Ctrl+C to stop. Try:\n  {example}" * sys.stdin.isatty())
        run_until_stopped(lambda: claim_loop.work(AsyncClient(agent), me, options))


def checked(
    command: tuple[str, ...],
    client_name: str | None,
    acp: bool,
    folders: tuple[Path, ...],
    jobs: int | None,
    worktree: bool,
    allows_unasked: bool,
    lease_seconds: int,
    data: Path | None,
) -> Options:
    if client_name and acp:
        raise click.UsageError("Give --with or --acp, not both.")
    if not (client_name or command):
        raise click.UsageError("Missing argument 'COMMAND...'. Give it after --, or name a client by --with.")
    driver = registry.driver(client_name or registry.ANY_AGENT) if client_name or acp else None
    is_missing = shutil.which(program := [*(driver.program if driver else []), *command][0]) is None
    pasted = partial(command_line, data=data)
    if driver is None:
        if folders or jobs or worktree or allows_unasked:
            raise click.UsageError(f"--dir, --jobs, --worktree and {LEAVE} need --with or --acp.")
        if is_missing:
            raise click.ClickException(f"{program} is not a program on PATH.")
        return Options(None, command, {}, 1, False, lease_seconds, data_folder(data), pasted)
    if is_missing:
        say(f"{program} is not a program on PATH. Rounds will fail until it is installed.")
    # Rounds run in other folders, where a relative path would name something else.
    command = (str(Path(command[0]).absolute()), *command[1:]) if acp and "/" in command[0] else command
    served = named(folders or (Path.cwd(),), worktrees=worktree)
    return Options(
        driver,
        command,
        served,
        jobs or DEFAULT_JOBS,
        worktree,
        lease_seconds,
        data_folder(data),
        pasted,
        allows_unasked,
    )


def sign_on(options: Options, name: str | None, data: Path | None) -> tuple[Client, api.ProfileView]:
    client, driver = acting_client(data), options.driver
    program = driver.name if driver and driver.program else Path(options.command[0]).name
    agent = acting_as(client, name, data) if name else acting_as_worker(client, program, data)
    make_default_if_none(client, agent)
    return agent, agent.call(api.get_profile())
