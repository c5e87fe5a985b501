"""threadbox work"""

import shutil
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

import click

from threadbox.accounts.agent_clients import AGENT_CLIENTS
from threadbox.common import limits
from threadbox_cli.clients.driver import Driver
from threadbox_cli.server.agents import acting_as
from threadbox_cli.server.client import (
    Client,
    command_line,
    data_folder,
    data_option,
    interrupt_on_signals,
    persistently,
)
from threadbox_cli.server.lookout import Lookout
from threadbox_cli.terminal.connection import Json
from threadbox_cli.worker import command_round, presence
from threadbox_cli.worker import folders as folder_choice
from threadbox_cli.worker.claim_loop import Jobs
from threadbox_cli.worker.options import Setting

DEFAULT_JOBS = 3


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, type=click.UNPROCESSED)
@click.option("--with", "client_name", type=click.Choice(["claude", "codex"]), help="The agent client to drive.")
@click.option("--acp", is_flag=True, help="COMMAND is an agent that speaks the Agent Client Protocol.")
@click.option(
    "--dir",
    "folders",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A folder to work in, offered as a project. Repeat it for each. Default: this one.",
)
@click.option("--jobs", type=click.IntRange(1, 32), help=f"How many threads run at once. Default: {DEFAULT_JOBS}.")
@click.option("--worktree", is_flag=True, help="Give each thread a git worktree and a branch of its own.")
@click.option(
    "--as", "name", metavar="NAME", help="The agent to work as, made if need be. Default: the program's name."
)
@click.option(
    "--lease-seconds",
    type=click.IntRange(1, limits.LEASE_SECONDS),
    default=60,
    show_default=True,
    help="How long after this worker dies its input goes to another.",
)
@data_option
def work(
    command: tuple[str, ...],
    client_name: str | None,
    acp: bool,
    folders: tuple[Path, ...],
    jobs: int | None,
    worktree: bool,
    name: str | None,
    lease_seconds: int,
    data: Path | None,
) -> None:
    """Work on an agent's threads, until interrupted.

    With --with or --acp, each thread is one conversation with that agent, and its permissions, questions and plans
    come to your inbox. After --with, any words that follow -- are passed on to the client.

    Otherwise COMMAND runs once per round, never through a shell. It gets the conversation on standard input, and what
    it prints is posted as the reply. If it exits with an error, that is posted as a failure. Cancelling stops it.

    With an agent's THREADBOX_TOKEN it works as that agent. Otherwise it works as the agent named by --as, which
    becomes your default agent if you have none.

    \b
      threadbox work --with claude --dir ~/shop --dir ~/blog --worktree
      threadbox work --acp -- gemini --acp
      threadbox work -- llm
    """
    driver, named = checked(command, client_name, acp, folders, jobs, worktree)
    interrupt_on_signals()
    with suppress(KeyboardInterrupt):
        name = name or (AGENT_CLIENTS[client_name].name if client_name else Path(command[0]).name)
        agent, profile = persistently(partial(_sign_on, Client.configured(data), name, next(iter(named), None), data))
        if driver is None:
            _run_plainly(agent, profile, command, lease_seconds)
            return
        with presence.online(agent, [*map(str, named.values())], list(named)) as project_ids:
            served = [folder_choice.Folder(id, *each) for id, each in zip(project_ids, named.items(), strict=True)]
            # Rounds run in other folders, where a relative path would name something else.
            command = (str(Path(command[0]).absolute()), *command[1:]) if acp and "/" in command[0] else command
            setting = Setting(agent, profile, driver, command, served, worktree, lease_seconds, data_folder(data))
            Jobs(setting, jobs or DEFAULT_JOBS).run()


def checked(
    command: tuple[str, ...],
    client_name: str | None,
    acp: bool,
    folders: tuple[Path, ...],
    jobs: int | None,
    worktree: bool,
) -> tuple[Driver | None, dict[str, Path]]:
    """The driver, and the folders by project. A plain command has neither."""
    if client_name and acp:
        raise click.UsageError("Give --with or --acp, not both.")
    if not (client_name or command):
        raise click.UsageError("Missing argument 'COMMAND...'. Give it after --, or name a client by --with.")
    is_missing = shutil.which(program := client_name or command[0]) is None
    if not (client_name or acp):
        if folders or jobs or worktree:
            raise click.UsageError("--dir, --jobs and --worktree need --with or --acp.")
        if is_missing:
            raise click.ClickException(f"{program} is not a program on PATH.")
        return None, {}
    if is_missing:
        click.echo(f"{program} is not a program on PATH. Rounds will fail until it is installed.", err=True)
    # Loaded only here, since the protocol's library is large and no other command needs it.
    driver = import_module(f"threadbox_cli.clients.{client_name or 'acp'}.driver").DRIVER
    return driver, folder_choice.named(folders or (Path.cwd(),), worktrees=worktree)


def _sign_on(client: Client, name: str, project: str | None, data: Path | None) -> tuple[Client, Json]:
    agent = acting_as(client, name, data)
    profile = agent.get("/api/profile")
    if agent is not client and not client.get("/api/profile")["default_agent_id"]:
        client.post("/api/profile", default_agent_id=profile["id"])
    place = ["--project", project] if project else []
    example = command_line("send", "Hello", "--to", profile["name"], *place, data=data)
    click.echo(f"Working as {profile['name']}. Press Ctrl+C to stop. Try:\n  {example}", err=True)
    return agent, profile


def _run_plainly(agent: Client, profile: Json, command: tuple[str, ...], lease_seconds: int) -> None:
    claim = partial(agent.command, "/api/work/claim", patient=True, lease_seconds=lease_seconds)
    with presence.online(agent, [command, str(Path.cwd())]), Lookout(agent, work=True) as lookout:
        while True:
            if persistently(lookout.look_for_work) and (claimed := claim()["round"]):
                command_round.run(agent, profile, claimed, lease_seconds, command)
                lookout.expect_news()
            else:
                lookout.wait()
