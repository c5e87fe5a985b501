"""threadbox login and threadbox logout"""

import secrets
import time
from pathlib import Path

import click

from threadbox.common import ids
from threadbox_cli.commands.identity import require_a_person
from threadbox_cli.commands.shared import command_line, data_option
from threadbox_cli.machine.places import data_folder
from threadbox_cli.server import api
from threadbox_cli.server.agents import MACHINE
from threadbox_cli.server.client import BRIEFLY, FOR_EVER, Client, Refused, Unreachable
from threadbox_cli.server.request import Request
from threadbox_host.data_folder import Credentials

ASK_EVERY_SECONDS = 2


def _address(context: click.Context, option: click.Parameter, typed: str) -> str:
    """People paste whatever page of the app they have open, or leave out the scheme."""
    scheme, _, rest = typed.strip().rpartition("://")
    host = rest.split("/")[0].split("?")[0].lower()
    if not host or scheme.lower() not in ("", "http", "https"):
        raise click.BadParameter("give your Threadbox's address, such as https://inbox.example.com")
    return f"{scheme.lower() or ('http' if host.startswith(('localhost', '127.')) else 'https')}://{host}"


@click.command()
@click.argument("url", callback=_address)
@click.option(
    "--name",
    default=MACHINE,
    help="What this machine is called in Settings and in its agents' names. Default: its host name.",
)
@data_option
def login(url: str, name: str, data: Path | None) -> None:
    """Connect this machine to the Threadbox at URL, by a code that you allow in the app.

    The machine can then set up agents and workers of its own. It cannot answer for you, read your other threads or
    sign anybody in.
    """
    require_a_person()
    folder = data_folder(data)
    if (earlier := Credentials.read(folder.login)) and _works(earlier):
        if earlier.url != url:
            raise click.ClickException(
                f"It is connected to {earlier.url}. Run {command_line('logout', data=data)} first."
            )
        click.echo(f"This machine is already connected to {url}.")
        return
    server, secret = Client.at(url, ""), secrets.token_hex(24)
    code = server.call(Request[dict[str, str]]("POST", "/login", {"name": name, "secret": secret}))["code"]
    click.echo(f"Open {url}/app/settings#machines and enter this code within ten minutes:\n\n  {code}\n")
    collect = Request[dict[str, str | None]]("POST", "/login/collect", {"code": code, "secret": secret})
    try:
        while (token := server.call(collect, FOR_EVER)["token"]) is None:
            time.sleep(ASK_EVERY_SECONDS)
    except Refused:
        raise click.ClickException("The code was not allowed in time. Run the command again.") from None
    Credentials(url, token).write(folder.login)
    person = Client.at(url, token).call(api.get_profile(), BRIEFLY)["name"]
    click.echo(f'This machine is connected to {url}, for the account "{person}". Next, either of:')
    click.echo(f"  {command_line('connect', 'claude', '--install', data=data)}")
    click.echo(f"  {command_line('work', '--with', 'claude', '--worktree', data=data)}")


def _works(credentials: Credentials) -> bool:
    try:
        return bool(Client.at(credentials.url, credentials.token).call(api.get_profile()))
    except (Refused, Unreachable):
        return False


@click.command()
@data_option
def logout(data: Path | None) -> None:
    """Undo login. It revokes this machine and its agents. Their threads stay."""
    require_a_person()
    path = data_folder(data).login
    if (credentials := Credentials.read(path)) is None:
        click.echo("This machine is not connected with threadbox login.")
        return
    try:
        Client.at(credentials.url, credentials.token).call(api.revoke_token(token_id=ids.token_id(credentials.token)))
        click.echo(f"This machine and its agents are revoked at {credentials.url}.")
    except Refused:
        click.echo(f"This machine had already been revoked at {credentials.url}.")
    except Unreachable as error:
        click.echo(f"{error.message} The credential is removed from this machine. Revoke it in Settings too.")
    path.unlink()
