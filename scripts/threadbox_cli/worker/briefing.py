"""What an agent is told at the start of a round."""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from threadbox.common import text
from threadbox_cli.clients.driver import Attached, Message
from threadbox_cli.server import api, post_text
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import FOR_EVER, Client
from threadbox_cli.worker.thread_folder import Facts

LONGEST_NAME_BYTES = 200
CUT_OFF = (
    "(Your last turn was cut off. Check what it had already done. Whatever it waited for has been withdrawn, so ask "
    "again if that is still needed.)"
)
_COMMAND = re.compile(r"\s*/([\w:.-]+)(?:\s+|$)")


def asks_for_a_plan(post: api.PostView) -> bool:
    return text.without_plan(post["body"]) != post["body"]


def command_in(post: api.PostView) -> str | None:
    """What it is called, if the post looks like one. Only a person gives commands, and with nobody's quoted words."""
    is_only_theirs = post["author"]["kind"] == "human" and not (
        post["forwarded"] or post["comments"] or post["answers"]
    )
    return found[1] if is_only_theirs and (found := _COMMAND.match(text.without_plan(post["body"]))) else None


def as_a_command(post: api.PostView, files: list[Attached]) -> Message:
    """Without the title of its context, which anybody can have written."""
    arguments = _COMMAND.sub("", text.without_plan(post["body"]), 1)
    return Message(with_files(arguments, files), files, command_in(post))


def untold(posts: Iterable[api.PostView], facts: Facts, me: api.ProfileView) -> list[api.PostView]:
    """Of the posts that are not input, those that the conversation does not know."""
    if facts.conversation_id is None:
        return list(posts)

    def was_an_answer(post: api.PostView) -> bool:
        says_more = post["body"] or post["attachments"]
        return bool(post["answers"]) and not says_more and all(a["post_id"] in facts.answered for a in post["answers"])

    def is_known(post: api.PostView) -> bool:
        if post["author"]["kind"] == "system" or post["post_id"] in facts.joined:
            return True
        if post["current_revision_id"] in facts.finished:
            return True
        outcome = post["outcome"]
        ended_elsewhere = outcome and not outcome["failed"] and post["seq"] > facts.ended_at
        return was_an_answer(post) or (post["author"]["id"] == me["id"] and not ended_elsewhere)

    new = (post for post in posts if post["seq"] > facts.told_through)
    return [post for post in new if not is_known(post)]


def words(claimed: api.RoundView, earlier: list[api.PostView], me: api.ProfileView, *, is_new: bool) -> str:
    inputs: list[api.PostView] = [{**post, "body": text.without_plan(post["body"])} for post in claimed["inputs"]]
    if is_new and (earlier or claimed["parent_post"]):
        # Anybody in the group can have written the title, so it is quoted like the description.
        about = "\n".join(filter(None, [claimed["thread"]["title"], claimed["thread"]["description"]]))
        thread: api.ThreadView = {**claimed["thread"], "title": "This thread", "description": about}
        return post_text.with_history({**claimed, "inputs": inputs, "thread": thread}, earlier, me)
    if earlier:
        meanwhile = ["## Meanwhile in this thread", *(post_text.earlier_post(post, me) for post in reversed(earlier))]
        return "\n\n".join([*meanwhile, "## New, for you to answer", *map(post_text.written, inputs)])
    is_the_persons = all(post["author"]["kind"] == "human" for post in inputs)
    return "\n\n".join(map(post_text.said_in if is_the_persons else post_text.written, inputs))


def framed(words: str, files: list[Attached], news: list[str], *, was_cut_off: bool) -> str:
    return with_files("\n\n".join([CUT_OFF * was_cut_off, *(f"({each})" for each in news), words]), files) or "Go on."


def with_files(words: str, files: list[Attached]) -> str:
    saved = ["The files are saved here:", *(f"- {each.path}" for each in files)] if files else []
    return "\n\n".join([words, "\n".join(saved)]).strip()


async def fetch_files(agent: AsyncClient, posts: Iterable[api.PostView], folder: Path) -> list[Attached]:
    files = {each["file_id"]: each for post in posts for each in post["attachments"] if not each["deleted"]}
    fetched = [await agent.on_disk(partial(_fetch, each, folder), FOR_EVER) for each in files.values()]
    return [*filter(None, fetched)]


def _fetch(file: api.AttachmentView, folder: Path, agent: Client) -> Attached | None:
    # A name is anybody's text, so it never chooses the place.
    name = re.sub(r"[^\w.-]", "_", file["name"]).encode()[-LONGEST_NAME_BYTES:].decode(errors="ignore").lstrip(".")
    path = folder / file["file_id"] / (name or "file")
    if (url := agent.call(api.get_file(file_id=file["file_id"], with_text=False))["download_url"]) is None:
        return None
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as saved:
        agent.download(url, saved)
    # Here, since the library takes a while to load and most rounds have no file.
    from threadbox_cli.worker import pictures

    return pictures.attached(path)
