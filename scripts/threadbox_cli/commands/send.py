"""threadbox send"""

import json
from pathlib import Path
from typing import Any

import click

from threadbox_cli.commands.identity import acting_client
from threadbox_cli.commands.shared import data_option
from threadbox_cli.commands.text_input import text_or_stdin
from threadbox_cli.server import api
from threadbox_cli.server.agents import acting_as, find_agent
from threadbox_cli.server.client import BRIEFLY


@click.command()
@click.argument("text", required=False)
@click.option(
    "--to", metavar="AGENT", help="The agent to work on it. Default, unless it may join a thread: your default agent."
)
@click.option("--as", "sender", metavar="NAME", help="Write to your inbox as the agent of this name, made if need be.")
@click.option("--subject", help="A new thread's title. Default: the first line.")
@click.option("--project", help="The project to list a new thread under.")
@click.option("--thread", metavar="NAME", help="Join the open thread of this name, or start it.")
@click.option("--reply-to", metavar="POST_ID", help="Post in that post's thread.")
@click.option("--request-id", help="Running again with the same one sends nothing twice.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole result instead of the link.")
@data_option
def send(
    text: str | None, to: str | None, sender: str | None, as_json: bool, data: Path | None, **routing: Any
) -> None:
    """Send TEXT, or standard input, and print its link.

    \b
      threadbox send "Why is the build slow?" --to claude
      make test 2>&1 | threadbox send --as CI --thread "Nightly tests"
    """
    body, client = text_or_stdin(text), acting_client(data)
    me = client.call(api.get_profile())
    # A machine cannot write as its person.
    if sender or me["machine"]:
        client = acting_as(client, sender or "Terminal", data)
    assignee = find_agent(client, to) if to else None
    # Joining a thread must not take it away from the agent that has it.
    if not (to or sender or routing["thread"] or routing["reply_to"]):
        assignee = me["default_agent_id"]
    sent = client.call(api.send_message(body=body, assignee=assignee, **routing).with_id(), BRIEFLY)
    click.echo(json.dumps(sent, ensure_ascii=False, indent=2) if as_json else sent["url"])
