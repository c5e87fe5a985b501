"""threadbox service"""

import shlex
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import click

from threadbox_cli.client import Client, Unreachable, command_line, data_folder
from threadbox_cli.serve import serve
from threadbox_cli.setup.service_managers import ServiceManager, for_this_system
from threadbox_host.data_folder import DataFolder, FolderInUse

START_SECONDS = 60
STOP_SECONDS = 10


@click.group()
def service() -> None:
    """Keep the local server running across logins, by systemd or launchd."""


@service.command(params=[each for each in serve.params if each.name not in ("demo", "allow_loopback", "no_link")])
def install(data: Path | None, port: int, address: str, public_url: str | None, push_contact: str) -> None:
    """Start the server now and at every login, with the options that serve takes."""
    manager, folder = for_this_system(), data_folder(data)
    options = {"--data": folder.path, "--port": port, "--host": address}
    options |= {"--public-url": public_url, "--push-contact": push_contact}
    words = [f"{name}={value}" for name, value in options.items() if value]
    was_installed = manager.file.exists()
    if was_installed:
        _run(manager.stop, check=False)
    _require_free(folder, within=STOP_SECONDS if was_installed else 0)
    manager.file.parent.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-E", "-P", "-m", "threadbox_cli", "serve", "--no-link", *words]
    manager.file.write_text(manager.definition(command), encoding="utf-8")
    try:
        for step in manager.start:
            _run(step)
    except click.ClickException:
        _uninstall(manager)
        raise
    click.echo(f"Changed:\n  {manager.file}")
    click.echo(f"Threadbox is running at {_url_once_started(manager, folder)}, and starts at every login.")
    click.echo(f"{manager.after_logout}\nTo sign in, run: {command_line('link', data=data)}")


@service.command()
def status() -> None:
    """Say whether the service is running. Exits with 1 if it is not."""
    manager = for_this_system()
    if not manager.file.exists():
        raise click.ClickException(f"The service is not installed. Run {command_line('service', 'install')}")
    state = _run(manager.is_running, check=False)
    if state.returncode or manager.running_says not in state.stdout:
        raise click.ClickException(f"The service is installed but not running. See its log: {manager.log}")
    click.echo(f"The service is running, as {manager.file} describes. Its log: {manager.log}")


@service.command()
def remove() -> None:
    """Stop the service and remove it. Your data stays."""
    if not (manager := for_this_system()).file.exists():
        click.echo("The service is not installed.")
        return
    _uninstall(manager)
    click.echo(f"Stopped the service and removed {manager.file}. Your data stays.")


def _uninstall(manager: ServiceManager) -> None:
    with suppress(click.ClickException):
        _run(manager.stop)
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
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        with suppress(Unreachable):
            if local := folder.read_credentials():
                Client.at(local.url, local.token).get("/api/profile")
                return local.url
        time.sleep(0.2)
    raise click.ClickException(f"The service is installed, but the server does not answer. See its log: {manager.log}")
