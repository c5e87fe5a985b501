"""threadbox ask"""

import os
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import anyio
import click

from threadbox.common import comment_text
from threadbox_cli.commands.identity import acting_client
from threadbox_cli.commands.shared import data_option
from threadbox_cli.commands.text_input import text_or_stdin
from threadbox_cli.machine.tasks import background, run_until_stopped
from threadbox_cli.server import api
from threadbox_cli.server.agents import acting_as
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import BRIEFLY, FOR_EVER
from threadbox_cli.server.lookout import Lookout, Socket


class Unanswered(click.ClickException):
    exit_code = 3


class _Asked(NamedTuple):
    thread_id: str
    post_id: str
    cursor: str | None
    url: str


@click.command()
@click.argument("text", required=False)
@click.option("--option", "options", multiple=True, metavar="LABEL", help="An answer to offer. Repeat it for each.")
@click.option("--recommended", metavar="LABEL", help="The option that you recommend.")
@click.option("--multiple", is_flag=True, help="Allow several options. Each is printed on a line of its own.")
@click.option("--details", metavar="TEXT", help='Background, in Markdown. "-" reads standard input.')
@click.option("--timeout", type=click.IntRange(1, 10**8), metavar="SECONDS", help="Give up after this. Default: never.")
@click.option("--project", help="The project to list it under.")
@click.option("--thread", metavar="NAME", help="Ask in the open thread of this name.")
@click.option("--as", "sender", metavar="NAME", default="Terminal", show_default=True, help="The agent that asks.")
@data_option
def ask(
    text: str | None,
    details: str | None,
    timeout: int | None,
    project: str | None,
    thread: str | None,
    sender: str,
    data: Path | None,
    options: tuple[str, ...],
    recommended: str | None,
    multiple: bool,
) -> None:
    """Ask your person TEXT, wait, and print the answer.

    It exits with 3 if the question is dismissed, closed or times out. Interrupting it withdraws the question.

    \b
      [ "$(threadbox ask "Deploy now?" --option Yes --option No)" = Yes ] && ./deploy
    """
    question: api.QuestionArguments = {"prompt": text_or_stdin(text).strip(), "stopped": True}
    question |= {"options": options, "recommended": recommended, "multiple": multiple}
    if timeout:
        question["expires_at"] = (datetime.now(UTC) + timedelta(seconds=timeout)).isoformat()
    body = details and text_or_stdin(details)
    client = acting_as(acting_client(data), sender, data)
    if (working_in := os.environ.get("THREADBOX_THREAD_ID")) and not (project or thread):
        posted = client.call(api.create_post(thread_id=working_in, body=body, questions=[question]).with_id(), BRIEFLY)
        sent = _Asked(working_in, posted["post"]["post_id"], posted["cursor"], posted["post"]["url"])
    else:
        message = api.send_message(body=body, questions=[question], project=project, thread=thread)
        result = client.call(message.with_id(), BRIEFLY)
        sent = _Asked(result["thread_id"], result["post_id"], result["cursor"], result["url"])

    async def wait() -> None:
        agent = AsyncClient(client)
        try:
            click.echo(f"Waiting for an answer at {sent.url}", err=True)
            async with background() as tasks:
                lookout = Lookout(Socket(agent, api.open_socket(thread_ids=[sent.thread_id]), tasks))
                click.echo(await _answer(agent, lookout, sent, has_options=bool(options)))
        finally:
            # Nobody is listening any more, so it must not stay in the inbox. If it has ended, this is refused.
            with anyio.move_on_after(BRIEFLY, shield=True), suppress(click.ClickException):
                await agent.call(api.close_question(post_id=sent.post_id))

    if not run_until_stopped(wait):
        raise click.Abort


async def _answer(agent: AsyncClient, lookout: Lookout, sent: _Asked, *, has_options: bool) -> str:
    cursor: str | None = sent.cursor
    while True:
        wait = api.wait_for_reply(thread_id=sent.thread_id, cursor=cursor, timeout_seconds=0)
        # Only peeking, since whatever is not printed must stay queued for the agent's next round.
        waited = await agent.call(wait.given(peek=True), FOR_EVER)
        cursor, reply = waited["cursor"], waited["reply"]
        if waited["status"] == "closed":
            raise Unanswered("The thread was closed without an answer.")
        if waited["status"] == "waiting":
            lookout.look_again_in(waited["look_again_in"])
            await lookout.wait()
        elif waited["status"] != "replied":
            [question] = (await agent.call(api.get_post(post_id=sent.post_id), FOR_EVER))["post"]["questions"]
            if question["state"] not in ("open", "answered"):
                raise Unanswered(f"The question ended without an answer: {question['state']}.")
        elif reply and waited["from_own_person"]:
            answer = _answer_in(reply, sent.post_id, has_options=has_options)
            said = "\n\n".join(filter(None, [reply["body"], comment_text.in_words(reply["comments"])]))
            if said and said != answer:
                click.echo(f"{reply['author']['name']}: {said}", err=True)
            elif answer is not None:
                await agent.call(wait, FOR_EVER)
            if answer is not None:
                return answer


def _answer_in(reply: api.PostView, post_id: str, *, has_options: bool) -> str | None:
    for answer in reply["answers"]:
        if answer["post_id"] == post_id:
            return "\n".join([*answer["choices"], *filter(None, [answer["text"]])])
    # Words answer an open question. They never stand in for one of the options.
    return None if has_options or reply["answers"] or (reply["comments"] and not reply["body"]) else reply["body"]
