"""The main job, on a deployment that has just been made: an agent asks, its person answers, and the agent hears."""

import time
from collections.abc import Callable

import anyio
import click
import httpx2
from websockets.exceptions import WebSocketException

from threadbox_cli.machine.notes import Json
from threadbox_cli.server import api
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import BRIEFLY, PATIENTLY, Client, persistently
from threadbox_cli.server.lookout import open_socket
from threadbox_cli.server.request import Request

PATIENCE_SECONDS = 240
"""A new stream can take minutes to reach its function."""


def smoke_test(admin: Client) -> None:
    """As a person of its own, who is removed again. So no inbox shows it, and an import is still possible."""
    invited = admin.call(api.invite_person(name="Smoke test").with_id(), PATIENCE_SECONDS)
    try:
        _main_job(_signed_in(admin, str(invited["link"])))
        _hosted_agents_find_their_way(admin)
    except (httpx2.HTTPError, WebSocketException, OSError) as error:
        raise click.ClickException(f"{type(error).__name__}: {error}") from None
    finally:
        admin.call(api.remove_person(person_id=invited["person"]["id"]).with_id(), BRIEFLY)


def _hosted_agents_find_their_way(admin: Client) -> None:
    """A gateway can rename the header that they start from."""
    with httpx2.Client(base_url=admin.url, timeout=40, trust_env=not admin.is_local) as stranger:
        if "resource_metadata=" not in stranger.post("/mcp").headers.get("www-authenticate", ""):
            raise click.ClickException(
                "Agents with a token work, but /mcp does not tell a hosted agent where to sign in."
            )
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
    agent = Client.at(person.url, str(person.call(api.create_agent(name="Smoke test").with_id(), BRIEFLY)["token"]))
    question = {"prompt": "Does it work?", "options": ["Yes", "No"], "stopped": True}
    call = {"name": "send_message", "arguments": {"questions": [question], "request_id": "smoke test"}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    asked = agent.call(Request[Json]("POST", "/mcp", message), PATIENTLY)
    if "post_id" not in (sent := asked.get("result", {}).get("structuredContent", {})):
        raise click.ClickException(f"/mcp answered {asked}")
    click.echo("  An agent asked over MCP.")
    _until(
        lambda: (person.call(api.list_inbox())["sections"] or [])[0]["items"], "The question never reached the inbox."
    )
    click.echo("  The question reached the inbox.")

    async def answer_and_hear() -> None:
        async with await open_socket(AsyncClient(agent), api.open_socket(thread_ids=[sent["thread_id"]])) as socket:
            answer = api.create_post(
                thread_id=sent["thread_id"], answers=[{"post_id": sent["post_id"], "choices": ["Yes"]}]
            )
            person.call(answer.with_id(), BRIEFLY)
            with anyio.fail_after(60):
                await socket.recv()

    anyio.run(answer_and_hear)
    reply = agent.call(api.wait_for_reply(thread_id=sent["thread_id"], timeout_seconds=0))["reply"]
    if not reply or reply["answers"][0]["choices"] != ["Yes"]:
        raise click.ClickException("The agent did not get the answer.")
    click.echo("  The person answered, the agent's socket told it so, and it got the answer.")


def _until(check: Callable[[], object], otherwise: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not persistently(check, PATIENTLY):
        if time.monotonic() > deadline:
            raise click.ClickException(otherwise)
        time.sleep(1)
