"""What came of a round: kept on disk until the server has it, and posted once however often that is tried."""

from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from threadbox.common import limits, text
from threadbox.threads.posts.nested_markdown import backticks_around
from threadbox_cli.machine.log import say
from threadbox_cli.machine.notes import Json
from threadbox_cli.repository.changes import Changes
from threadbox_cli.server import api, post_text
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import BRIEFLY, FOR_EVER, Refused, Unreachable
from threadbox_cli.worker.thread_folder import ThreadFolder

MOST_NAMED = 20
TOO_LATE = "This was finished after its round had ended, so the same work may also be done by another."


@dataclass(frozen=True)
class Reply:
    round_id: str
    body: str
    failed: bool = False
    diff: str = ""
    """In base64, until it has been uploaded."""
    file_ids: list[str] = field(default_factory=list)
    facts: Json = field(default_factory=dict)
    """What holds of the conversation once this has been posted."""

    def without_diff(self, why: str) -> Self:
        """Its changes then show in the next one."""
        body = f"{self.body}\n\n*Its changes could not be attached: {why}*".lstrip("\n")
        facts = {name: value for name, value in self.facts.items() if name != "snapshot"}
        return replace(self, body=body, diff="", file_ids=[], facts=facts)

    def with_diff(self, changes: Changes) -> Self:
        notes = [
            _naming("Changed, and not shown since there may be secrets in it", changes.secret),
            _naming("Not compared, since git ignored it before or after this round", changes.uncompared),
        ]
        body = "\n\n".join(filter(None, [self.body, *notes]))
        return replace(self, body=body, diff=b64encode(changes.diff).decode(), facts=self.facts | {"snapshot": None})


def _naming(why: str, paths: list[str]) -> str:
    named = [f"{(marks := backticks_around(path))} {path} {marks}" for path in paths[:MOST_NAMED]]
    more = [f"and {len(paths) - MOST_NAMED:,} more"] if len(paths) > MOST_NAMED else []
    return f"*{why}:* {', '.join([*named, *more])}" if paths else ""


class Delivery:
    def __init__(self, agent: AsyncClient, thread: ThreadFolder) -> None:
        self._agent, self._thread = agent, thread
        self.reply = Reply(**kept) if (kept := thread.unposted_reply.read()) else None

    def keep(self, reply: Reply) -> None:
        """On a full disk it is still posted from memory."""
        self.reply = reply
        with suppress(OSError):
            self._thread.unposted_reply.write(asdict(reply), durable=True)

    async def post(self) -> None:
        """Returns once the server has taken or refused it."""
        if self.reply is None:
            return
        if self.reply.diff:
            self.keep(await self._with_diff_uploaded(self.reply))
        try:
            facts = await self._finish(self.reply)
            with suppress(OSError):
                self._thread.change(round_id=None, **facts)
        except Refused as refusal:
            if refusal.code == "unauthenticated":
                raise
            aside = self._thread.path / f"refused-{self.reply.round_id}.json"
            with suppress(OSError):
                self._thread.unposted_reply.path.rename(aside)
            say(f"A reply was refused, and is kept in {aside}. {refusal.message}")
        self.reply = None
        with suppress(OSError):
            self._thread.unposted_reply.path.unlink()

    async def _with_diff_uploaded(self, reply: Reply) -> Reply:
        upload, diff = api.create_upload(name="changes.diff", media_type="text/x-diff").with_id(), b64decode(reply.diff)
        while True:
            try:
                created = await self._agent.on_disk(lambda client: client.create_file(upload, diff), BRIEFLY)
                return replace(reply, diff="", file_ids=[created["file_id"]])
            except (Refused, Unreachable) as error:
                # A server that is away is waited for. A bucket that fails alone must not hold the words back.
                if isinstance(error, Refused) or await self._was_there():
                    return reply.without_diff(error.message)

    async def _was_there(self) -> bool:
        """Returns once the server is."""
        try:
            return bool(await self._agent.call(api.get_profile()))
        except Unreachable:
            await self._agent.call(api.get_profile(), FOR_EVER)
            return False

    async def _finish(self, reply: Reply) -> Json:
        *earlier, last = parts = post_text.parts(reply.body) or [""]
        for number, part in enumerate(earlier):
            await self._say(part, f"{reply.round_id} part {number}")
        finish = api.finish_work(
            round_id=reply.round_id,
            body=last,
            summary=text.cut(parts[0].strip(), limits.SUMMARY),
            failed=reply.failed,
            attachment_ids=reply.file_ids,
            request_id=f"{reply.round_id} finish",
        )
        try:
            finished = await self._agent.call(finish, FOR_EVER)
        except Refused as refusal:
            if reply.file_ids and refusal.field and refusal.field.startswith("attachment_ids"):
                # An upload that has waited for days is cleared away.
                self.keep(plainer := reply.without_diff(refusal.message))
                return await self._finish(plainer)
            if refusal.code != "round_over":
                raise
            await self._post_late(reply, last)
            return {}
        say("Posted a failure." if reply.failed else "Posted a reply.")
        return reply.facts if reply.failed else reply.facts | {"ended_at": finished["thread"]["post_count"]}

    async def _post_late(self, reply: Reply, words: str) -> None:
        """Finished work is worth having, unless the person has called it off."""
        thread = (await self._agent.call(api.get_discussion(thread_id=self._thread.thread_id), FOR_EVER))["thread"]
        if not (reply.failed or thread["status"] in ("cancelled", "closed")):
            for number, part in enumerate(post_text.parts(f"*{TOO_LATE}*\n\n{words}")):
                await self._say(part, f"{reply.round_id} late {number}", [] if number else reply.file_ids)

    async def _say(self, body: str, request_id: str, file_ids: list[str] | None = None) -> None:
        thread_id = self._thread.thread_id
        post = api.create_post(thread_id=thread_id, body=body, attachment_ids=file_ids, request_id=request_id)
        await self._agent.call(post, FOR_EVER)
