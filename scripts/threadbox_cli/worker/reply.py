"""What came of a round: kept on disk until the server has it, and posted once however often that is tried."""

from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from threadbox.common import limits, text
from threadbox.common.file_names import DIFF_FILE
from threadbox_cli.machine.log import say
from threadbox_cli.machine.notes import Json
from threadbox_cli.server import api, post_text, uploads
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import FOR_EVER, Refused, Unreachable
from threadbox_cli.worker.thread_folder import ThreadFolder

TOO_LATE = "This was finished after its round had ended, so the same work may also be done by another."


@dataclass(frozen=True)
class Reply:
    round_id: str
    body: str
    failed: bool = False
    diff: str = ""
    pictures: dict[str, str] = field(default_factory=dict)
    """By name. Like the diff, they are in base64 until they have been uploaded."""
    file_ids: list[str] = field(default_factory=list)
    facts: Json = field(default_factory=dict)
    """What holds of the conversation once this has been posted."""
    resets_at: str | None = None

    def without_diff(self, why: str) -> Self:
        """Its changes then show in the next one."""
        body = f"{self.body}\n\n*Its changes could not be attached: {why}*".lstrip("\n")
        facts = {name: value for name, value in self.facts.items() if name not in ("snapshot", "shown_through")}
        return replace(self, body=body, diff="", pictures={}, file_ids=[], facts=facts)

    def with_diff(self, diff: bytes, pictures: dict[str, bytes], notes: list[str], through: int) -> Self:
        return replace(
            self,
            body="\n\n".join(filter(None, [self.body, *notes])),
            diff=b64encode(diff).decode(),
            pictures={name: b64encode(content).decode() for name, content in pictures.items()},
            facts=self.facts | {"shown_through": through},
        )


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
        if self.reply.diff or self.reply.pictures:
            self.keep(await self._with_files_uploaded(self.reply))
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

    async def _with_files_uploaded(self, reply: Reply) -> Reply:
        files = ({DIFF_FILE: reply.diff} if reply.diff else {}) | reply.pictures
        try:
            file_ids = [await uploads.private_file(self._agent, name, b64decode(each)) for name, each in files.items()]
        except (Refused, Unreachable) as error:
            return reply.without_diff(error.message)
        return replace(reply, diff="", pictures={}, file_ids=file_ids)

    async def _finish(self, reply: Reply) -> Json:
        *earlier, last = parts = post_text.parts(reply.body) or [""]
        for number, part in enumerate(earlier):
            await self._say(part, f"{reply.round_id} part {number}")
        finish = api.finish_work(
            round_id=reply.round_id,
            body=last,
            summary=text.cut(parts[0].strip(), limits.SUMMARY),
            failed=reply.failed,
            resets_at=reply.resets_at,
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
