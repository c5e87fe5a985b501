"""threadbox serve"""

import os
import re
import signal
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from threadbox_cli.commands.identity import is_inside_an_agent, require_a_person
from threadbox_cli.commands.shared import command_line, data_option
from threadbox_cli.machine.places import DEMO_DATA, data_folder
from threadbox_cli.server import api
from threadbox_cli.server.client import Client, Refused
from threadbox_cli.setup import own_workers
from threadbox_cli.worker.folders import named
from threadbox_host.data_folder import Credentials, DataFolder, FolderInUse
from threadbox_host.dynamodb.journal import UnreadableJournal

if TYPE_CHECKING:
    from threadbox_host.host import Host

DEFAULT_PORT = 8737
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def _origin(context: click.Context, option: click.Parameter, url: str | None) -> str | None:
    if url is None:
        return None
    try:
        parts = urlsplit(url.strip().rstrip("/").lower())
        if parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0 and not any(parts[2:]):
            return parts.geturl()
    except ValueError:
        pass
    raise click.BadParameter("give a scheme and a host with no path, such as https://inbox.example.com")


def _contact(context: click.Context, option: click.Parameter, contact: str | None) -> str:
    contact = (contact or "").strip()
    if not contact or re.fullmatch(r"https://[^\s<>]+", contact):
        return contact
    if re.fullmatch(r"[^\s<>@]+@[^\s<>@]+", contact):
        return f"mailto:{contact.removeprefix('mailto:')}"
    raise click.BadParameter("give a mail address, such as you@example.com, or an https:// address")


@click.command()
@click.option(
    "--dir",
    "folders",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A git repository in which the agent clients that are installed may work. Repeat it for each.",
)
@data_option
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True, help="0 picks one.")
@click.option("--host", "address", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--public-url", callback=_origin, help="The address that people use, behind a proxy or a tunnel.")
@click.option("--demo", is_flag=True, help=f"Add sample threads and a scripted agent. Default data: {DEMO_DATA}.")
@click.option("--push-contact", callback=_contact, help="Your mail address, for push services. Default: --public-url.")
@click.option("--webhooks", is_flag=True, help="Have Telegram and Slack call --public-url, as they do on AWS.")
@click.option("--allow-loopback", is_flag=True, help="For tests: let pushes, callbacks and channels go to loopback.")
@click.option("--no-link", is_flag=True, help="Print no sign-in link, as when the output goes to a log.")
def serve(
    folders: tuple[Path, ...],
    data: Path | None,
    port: int,
    address: str,
    public_url: str | None,
    demo: bool,
    push_contact: str,
    webhooks: bool,
    allow_loopback: bool,
    no_link: bool,
) -> None:
    """Run Threadbox on this machine."""
    # These take a second to import, which the other commands should not wait for.
    from threadbox_cli.demo import shop
    from threadbox_cli.demo.play import fill_with_demo
    from threadbox_host import server
    from threadbox_host.functions import Options
    from threadbox_host.host import Host
    from threadbox_host.template import Template

    data = data or (DEMO_DATA if demo else None)
    folder, workers = data_folder(data), workers_in(folders)
    if demo and (scratch := shop.repository()):
        workers.append(own_workers.OwnWorker(shop.AGENT, [scratch], ["--acp", "--", *shop.COMMAND]))
    try:
        listener = server.listen(address, port)
    except OSError as error:
        message = f"Cannot listen on {address} port {port}: {error.strerror}. Choose another --port or --host."
        raise click.ClickException(message) from None
    reachable = _EVERY_ADDRESS.get(address, address)
    local_url = f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{listener.getsockname()[1]}"
    try:
        host = Host(
            Template(),
            folder,
            Options(public_url or local_url, push_contact, allow_loopback, not webhooks),
            reachable.lower(),
        )
    except (FolderInUse, UnreadableJournal) as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"Cannot use {folder.path}: {error.strerror}. Choose another --data.") from None

    is_new = not folder.credentials.exists()
    token = _first_person_token(host, folder)
    folder.write_credentials(Credentials(local_url, token))
    if demo:
        fill_with_demo(host, token)
    host.start()
    click.echo(
        f"\n{click.style('Threadbox', bold=True)} is running at {host.public_url} with its data in {folder.path}\n"
    )
    if login := Credentials.read(folder.login):
        click.echo(f"Other commands talk to {login.url} until you run {command_line('logout', data=data)}\n")
    person, page = Client(host.client(token)), None
    if folders or demo:
        _say_who_works(workers, is_wanted=bool(folders))
    if is_inside_an_agent() and not is_new:
        click.echo(f"To sign in, run this in a terminal of your own: {command_line('link', data=data)}")
    elif not no_link:
        _welcome(host.public_url, link := person.call(api.create_sign_in_link())["link"], data)
        if (folders or demo) and own_workers.can_open_a_browser():
            # Each further sign-in would raise a notice.
            is_signed_in = any(each["kind"] == "browser" for each in person.each(api.list_tokens()))
            page = f"{host.public_url}/app" if is_signed_in else link
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    server.serve(host, listener, partial(own_workers.run, workers, Client.at(local_url, token), folder.path, page))
    # Every write is on disk already, and a normal exit would wait for the threads of open waits.
    sys.stdout.flush()
    os._exit(0)


def workers_in(folders: tuple[Path, ...]) -> list[own_workers.OwnWorker]:
    if not folders:
        return []
    require_a_person()
    named(folders, worktrees=True)
    return own_workers.for_installed_clients(folders)


def _say_who_works(workers: list[own_workers.OwnWorker], *, is_wanted: bool) -> None:
    for each in workers:
        click.echo(f"{each.name} takes tasks in {', '.join(map(str, each.folders))}, with a worktree for each thread.")
    if is_wanted and not any("--with" in each.how for each in workers):
        click.echo("No agent client was found on PATH. Install one, log in to it, and start Threadbox again:")
        click.echo("\n".join(f"  {each}" for each in own_workers.how_to_install()))
    click.echo()


def _first_person_token(host: "Host", folder: DataFolder) -> str:
    """The stored token if it still works. Whoever can start the server owns its data, so they can have another."""
    if stored := folder.read_credentials():
        try:
            Client(host.client(stored.token)).call(api.get_profile())
            return stored.token
        except Refused:
            pass
    return str(host.functions.invoke("FirstPerson", {})["token"])


def _welcome(url: str, link: str | None, data: Path | None) -> None:
    connect = command_line("connect", "claude", "--install", data=data)
    click.echo(f"Sign in (the link works once):\n  {link}\n")
    click.echo(f"For the agents in your own terminals (claude, codex or cursor):\n  {connect}")
    click.echo(f"Any other MCP client: make a token in Settings and point it at {url}/mcp\n")
    click.echo("Press Ctrl+C to stop.")
