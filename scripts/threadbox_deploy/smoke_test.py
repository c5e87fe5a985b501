"""The main job, on a deployment that has just been made: an agent asks, its person answers, and the agent hears."""

import time
from collections.abc import Callable
from functools import partial

import click
import httpx2
from websockets.exceptions import WebSocketException

from threadbox_cli.server.client import Client, persistently
from threadbox_cli.server.lookout import open_socket

PATIENCE_SECONDS = 240
"""A new stream can take minutes to reach its function."""


def smoke_test(admin: Client) -> None:
    """As a person of its own, who is removed again. So no inbox shows it, and an import is still possible."""
    invited = persistently(partial(admin.command, "/api/people", name="Smoke test"), PATIENCE_SECONDS)
    try:
        _hosted_agents_find_their_way(admin)
        _main_job(_signed_in(admin, invited["link"]))
    except (httpx2.HTTPError, WebSocketException, OSError) as error:
        raise click.ClickException(f"{type(error).__name__}: {error}") from None
    finally:
        admin.command(f"/api/people/{invited['person']['id']}/remove")


def _hosted_agents_find_their_way(admin: Client) -> None:
    """A gateway can rename the header that they start from."""
    with httpx2.Client(base_url=admin.url, timeout=40, trust_env=not admin.is_local) as stranger:
        if "resource_metadata=" not in stranger.post("/mcp").headers.get("www-authenticate", ""):
            raise click.ClickException("/mcp does not tell a hosted agent where to sign in.")
        stranger.get("/.well-known/oauth-authorization-server").raise_for_status()
    click.echo("  A hosted agent can find where to sign in.")


def _signed_in(admin: Client, link: str) -> Client:
    with httpx2.Client(
        base_url=admin.url, headers={"origin": admin.url}, timeout=40, trust_env=not admin.is_local
    ) as browser:
        browser.post("/sign-in", data={"code": link.rpartition("=")[2]})
        browser.get("/app").raise_for_status()
        click.echo("  A person signed in.")
        return Client.at(admin.url, browser.post("/api/tokens").raise_for_status().json()["token"])


def _main_job(person: Client) -> None:
    agent = Client.at(person.url, person.command("/api/agents", name="Smoke test")["token"])
    question = {"prompt": "Does it work?", "options": ["Yes", "No"], "stopped": True}
    call = {"name": "send_message", "arguments": {"questions": [question], "request_id": "smoke test"}}
    asked = persistently(partial(agent.post, "/mcp", jsonrpc="2.0", id=1, method="tools/call", params=call), 30)
    if "post_id" not in (sent := asked.get("result", {}).get("structuredContent", {})):
        raise click.ClickException(f"/mcp answered {asked}")
    click.echo("  An agent asked over MCP.")
    _until(lambda: person.get("/api/inbox/threads")["sections"][0]["items"], "The question never reached the inbox.")
    click.echo("  The question reached the inbox.")
    with open_socket(agent, thread_ids=[sent["thread_id"]]) as socket:
        answers = [{"post_id": sent["post_id"], "choices": ["Yes"]}]
        person.command(f"/api/threads/{sent['thread_id']}/posts", answers=answers)
        socket.recv(60)
    reply = agent.get("/api/replies", thread_id=sent["thread_id"], timeout_seconds=0)["reply"]
    if not reply or reply["answers"][0]["choices"] != ["Yes"]:
        raise click.ClickException("The agent did not get the answer.")
    click.echo("  The person answered, the agent's socket told it so, and it got the answer.")


def _until(check: Callable[[], object], otherwise: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not persistently(check, 30):
        if time.monotonic() > deadline:
            raise click.ClickException(otherwise)
        time.sleep(1)
