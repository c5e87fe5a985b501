"""threadbox ask"""

import os
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import click

from threadbox.common import comment_text
from threadbox_cli.commands.text_input import text_or_stdin
from threadbox_cli.server.agents import acting_as
from threadbox_cli.server.client import Client, data_option, interrupt_on_signals, persistently
from threadbox_cli.server.lookout import Lookout


class Unanswered(click.ClickException):
    exit_code = 3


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
    **question: Any,
) -> None:
    """Ask your person TEXT, wait, and print the answer.

    It exits with 3 if the question is dismissed, closed or times out. Interrupting it withdraws the question.

    \b
      [ "$(threadbox ask "Deploy now?" --option Yes --option No)" = Yes ] && ./deploy
    """
    question |= {"prompt": text_or_stdin(text).strip(), "stopped": True}
    if timeout:
        question["expires_at"] = (datetime.now(UTC) + timedelta(seconds=timeout)).isoformat()
    body = details and text_or_stdin(details)
    client = acting_as(Client.configured(data), sender, data)
    if (working_in := os.environ.get("THREADBOX_THREAD_ID")) and not (project or thread):
        posted = client.command(f"/api/threads/{working_in}/posts", body=body, questions=[question])
        sent = posted["post"] | {"cursor": posted["cursor"]}
    else:
        sent = client.command("/api/messages", body=body, questions=[question], project=project, thread=thread)
    interrupt_on_signals()
    try:
        click.echo(f"Waiting for an answer at {sent['url']}", err=True)
        with Lookout(client, thread_ids=[sent["thread_id"]]) as lookout:
            click.echo(_answer(client, lookout, sent, has_options=bool(question["options"])))
    finally:
        # Nobody is listening any more, so it must not stay in the inbox. If it has ended, this is refused.
        with suppress(click.ClickException):
            client.post(f"/api/posts/{sent['post_id']}/close-question")


def _answer(client: Client, lookout: Lookout, sent: dict[str, Any], *, has_options: bool) -> str:
    cursor = sent["cursor"]
    while True:
        wait = partial(client.get, "/api/replies", thread_id=sent["thread_id"], cursor=cursor, timeout_seconds=0)
        # Only peeking, since whatever is not printed must stay queued for the agent's next round.
        waited = persistently(partial(wait, peek=True))
        cursor, reply = waited["cursor"], waited["reply"]
        if waited["status"] == "closed":
            raise Unanswered("The thread was closed without an answer.")
        if waited["status"] == "waiting":
            lookout.look_again_in(waited.get("look_again_in"))
            lookout.wait()
        elif waited["status"] != "replied":
            [question] = persistently(partial(client.get, f"/api/posts/{sent['post_id']}"))["post"]["questions"]
            if question["state"] not in ("open", "answered"):
                raise Unanswered(f"The question ended without an answer: {question['state']}.")
        elif waited["from_own_person"]:
            answer = _answer_in(reply, sent["post_id"], has_options=has_options)
            said = "\n\n".join(filter(None, [reply["body"], comment_text.in_words(reply.get("comments", []))]))
            if said and said != answer:
                click.echo(f"{reply['author']['name']}: {said}", err=True)
            elif answer is not None:
                persistently(wait)
            if answer is not None:
                return answer


def _answer_in(reply: dict[str, Any], post_id: str, *, has_options: bool) -> str | None:
    for answer in reply["answers"]:
        if answer["post_id"] == post_id:
            return "\n".join([*answer["choices"], *filter(None, [answer["text"]])])
    # Words answer an open question. They never stand in for one of the options.
    return (
        None if has_options or reply["answers"] or (reply.get("comments") and not reply["body"]) else str(reply["body"])
    )
