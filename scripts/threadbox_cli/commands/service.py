"""threadbox service"""

import os
import shlex
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from threadbox.common import ids
from threadbox_cli.commands import work as worker
from threadbox_cli.commands.identity import require_a_person
from threadbox_cli.commands.serve import serve, workers_in
from threadbox_cli.commands.shared import command_line
from threadbox_cli.machine.places import data_folder
from threadbox_cli.server import api
from threadbox_cli.server.client import Client, Unreachable
from threadbox_cli.setup.own_workers import THREADBOX
from threadbox_cli.setup.service_managers import SERVER, WORKER, Program, ServiceManager, for_this_system
from threadbox_host.data_folder import DataFolder, FolderInUse
from threadbox_host.whole_files import write_privately

START_SECONDS = 60
STOP_SECONDS = 30
CLIENTS_VARIABLES = ("PATH", "CLAUDE_CONFIG_DIR", "CODEX_HOME")
WORKERS_VARIABLES = (*CLIENTS_VARIABLES, "THREADBOX_URL", "THREADBOX_TOKEN", "THREADBOX_DATA")
NEEDS_A_LOGIN = "It has this terminal's PATH but not its API keys, so the agent needs a login that it has stored."


@click.group()
def service() -> None:
    """Keep the local server, and a worker, running across logins, by systemd or launchd."""


@service.command(
    params=[each for each in serve.params if each.name not in ("demo", "webhooks", "allow_loopback", "no_link")]
)
def install(
    folders: tuple[Path, ...], data: Path | None, port: int, address: str, public_url: str | None, push_contact: str
) -> None:
    """Start the server now and at every login, with the options that serve takes."""
    require_a_person()
    manager, folder, workers = for_this_system(), data_folder(data), workers_in(folders)
    options = {"--data": folder.path, "--port": port, "--host": address}
    options |= {"--public-url": public_url, "--push-contact": push_contact}
    words = [f"{name}={value}" for name, value in options.items() if value] + [f"--dir={each}" for each in folders]
    environment = {each: os.environ[each] for each in CLIENTS_VARIABLES if folders and os.environ.get(each)}
    was_installed = manager.file.exists()
    if was_installed:
        _stop(manager)
    _require_free(folder, within=STOP_SECONDS if was_installed else 0)
    _start(manager, Program([*THREADBOX, "serve", "--no-link", *words], None, environment))
    click.echo(f"Threadbox is running at {_url_once_started(manager, folder)}, and starts at every login.")
    if folders:
        found = ", ".join(each.name for each in workers) or "none yet. Install one, and run this again"
        click.echo(f"Agent clients that take tasks: {found}.\n{NEEDS_A_LOGIN}")
    click.echo(f"{manager.after_logout}\nTo sign in, run: {command_line('link', data=data)}")


class _AsTyped(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.obj = list(args)
        return super().parse_args(ctx, args)


@service.command(cls=_AsTyped, params=worker.work.params, context_settings=worker.work.context_settings)
@click.pass_obj
def install_worker(typed: list[str], /, name: str | None, data: Path | None, **given: Any) -> None:
    """Start a worker now and at every login, in this folder, with the options that work takes."""
    require_a_person()
    options = worker.checked(data=data, **given)
    agent, _ = worker.sign_on(options, name, data)
    if (manager := for_this_system(WORKER)).file.exists():
        _stop(manager)

    def online_until() -> list[str]:
        return [each["online_until"] for each in agent.each(api.list_workers()) if each["worker_id"] == worker_id]

    worker_id = ids.worker_id(options.worker)
    # One that was killed still counts as online for a while.
    before = online_until()
    environment = {each: os.environ[each] for each in WORKERS_VARIABLES if os.environ.get(each)}
    if "THREADBOX_TOKEN" in environment:
        # Agents can read the service's file, so it holds this agent's token and not the person's.
        environment |= agent.environment
    _start(manager, Program([*THREADBOX, "work", *typed], str(Path.cwd()), environment))
    if not _comes_true(lambda: online_until() not in ([], before), START_SECONDS):
        message = (
            f"The worker is installed, but has not come online. See its log: {manager.log}\n{manager.likely_cause}"
        )
        raise click.ClickException(message.strip())
    click.echo(f"The worker is online, and starts at every login. Its log: {manager.log}\n{manager.after_logout}")
    click.echo(NEEDS_A_LOGIN)


@service.command()
def status() -> None:
    """Say whether what is installed is running. Exits with 1 if it is not."""
    if not (installed := _installed()):
        raise click.ClickException(f"The service is not installed. Run {command_line('service', 'install')}")
    for name, manager in installed.items():
        state = _run(manager.is_running, check=False)
        if state.returncode or manager.running_says not in state.stdout:
            raise click.ClickException(f"The {name} is installed but not running. See its log: {manager.log}")
        click.echo(f"The {name} is running, as {manager.file} describes. Its log: {manager.log}")


@service.command()
@click.option("--worker", "only_the_worker", is_flag=True, help="Remove only the worker.")
def remove(only_the_worker: bool) -> None:
    """Stop the service and the worker, and remove them. Your data stays."""
    require_a_person()
    installed = {name: each for name, each in _installed().items() if name == "worker" or not only_the_worker}
    if not installed:
        click.echo(f"The {'worker' if only_the_worker else 'service'} is not installed.")
    for name, manager in reversed(installed.items()):
        _uninstall(manager)
        click.echo(f"Stopped the {name} and removed {manager.file}. Your data stays.")


def _installed() -> dict[str, ServiceManager]:
    managers = {"service": for_this_system(SERVER), "worker": for_this_system(WORKER)}
    return {name: manager for name, manager in managers.items() if manager.file.exists()}


def _start(manager: ServiceManager, program: Program) -> None:
    manager.file.parent.mkdir(parents=True, exist_ok=True)
    # It may hold a token.
    write_privately(manager.file, manager.definition(program))
    try:
        for step in manager.start:
            _run(step)
    except click.ClickException:
        _uninstall(manager)
        raise
    click.echo(f"Changed:\n  {manager.file}")


def _stop(manager: ServiceManager) -> None:
    """launchd returns before the job has gone, and refuses to start one that it is still stopping."""
    _run(manager.stop, check=False)
    if not _comes_true(lambda: _run(manager.is_running, check=False).returncode != 0, STOP_SECONDS):
        raise click.ClickException(f"What {manager.file} describes is still stopping. Try again in a minute.")


def _comes_true(check: Callable[[], object], within: float) -> bool:
    deadline = time.monotonic() + within
    while time.monotonic() < deadline:
        with suppress(Unreachable):
            if check():
                return True
        time.sleep(0.2)
    return False


def _uninstall(manager: ServiceManager) -> None:
    with suppress(click.ClickException):
        _stop(manager)
    manager.file.unlink()


def _run(command: list[str], *, check: bool = True) -> subprocess.CompletedProcess[str]:
    try:
        done = subprocess.run(command, capture_output=True, text=True)
    except FileNotFoundError:
        raise click.ClickException(f"This system has no {command[0]}. Run threadbox serve another way.") from None
    if check and done.returncode:
        raise click.ClickException(f"{shlex.join(command)} failed: {done.stderr.strip()}")
    return done


def _require_free(folder: DataFolder, within: float) -> None:
    deadline = time.monotonic() + within
    while True:
        try:
            return folder.lock().close()
        except FolderInUse as error:
            if time.monotonic() >= deadline:
                raise click.ClickException(str(error)) from None
            time.sleep(0.2)


def _url_once_started(manager: ServiceManager, folder: DataFolder) -> str:
    def answers() -> object:
        return (local := folder.read_credentials()) and Client.at(local.url, local.token).call(api.get_profile())

    if _comes_true(answers, START_SECONDS) and (local := folder.read_credentials()):
        return local.url
    raise click.ClickException(f"The service is installed, but the server does not answer. See its log: {manager.log}")
