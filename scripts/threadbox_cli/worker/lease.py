"""Holding a round while it is worked on, and posting what came of it."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import click

from threadbox.common import limits, text
from threadbox_cli.server.client import Client, Refused, Unreachable, persistently
from threadbox_cli.server.lookout import Lookout
from threadbox_cli.terminal.connection import Json

CHECK_SECONDS = 1.0
QUICK_SECONDS = 0.5
TICK_SECONDS = 0.05


class Lease:
    def __init__(self, agent: Client, claimed: Json, seconds: int) -> None:
        self.round_id, self.thread_id = claimed["round_id"], claimed["thread"]["thread_id"]
        self._agent, self._renewal = agent, seconds / 4
        self._extended_at = time.monotonic()

    @contextmanager
    def taken(self) -> Iterator[None]:
        """A round that ends on the server is left quietly, and one that is interrupted here is given back."""
        try:
            yield
        except Refused as refusal:
            if refusal.code == "unauthenticated":
                raise
            click.echo(f"Left a round. {refusal.message}", err=True)
        except KeyboardInterrupt:
            give_back(self._agent, self.round_id)
            raise

    def hold(self, is_done: Callable[[], bool]) -> None:
        """Returns when the work is done, and raises Refused if the round ends first."""
        # Quick work needs no socket.
        quick_until = time.monotonic() + min(QUICK_SECONDS, self._renewal)
        while time.monotonic() < quick_until and not is_done():
            time.sleep(TICK_SECONDS / 10)
        with Lookout(self._agent, longest_pause=CHECK_SECONDS, thread_ids=[self.thread_id]) as lookout:
            while not is_done():
                lookout.look_again_in(self._extended_at + self._renewal - time.monotonic())
                if not lookout.wait(TICK_SECONDS):
                    continue
                try:
                    due = time.monotonic() - self._extended_at >= self._renewal
                    if due or self._agent.get(f"/api/threads/{self.thread_id}")["thread"]["round_id"] != self.round_id:
                        self._extend()
                except Unreachable:
                    time.sleep(min(QUICK_SECONDS, self._renewal))
                    lookout.look_again_in(0)

    def finish(self, body: str, *, failed: bool, attachment_ids: Sequence[str] = ()) -> int:
        """Returns the place of the last post in its thread."""
        summary = text.cut(body.strip(), limits.SUMMARY)
        while (part := text.fitting(body, limits.BODY_BYTES)) != body:
            persistently(self._extend)
            if part.strip():
                self._agent.command(f"/api/threads/{self.thread_id}/posts", patient=True, body=part)
            body = body[len(part) :]
        ending: Json = {"body": body, "summary": summary, "failed": failed, "attachment_ids": attachment_ids}
        finished = self._agent.command(f"/api/work/{self.round_id}/finish", patient=True, **ending)
        click.echo("Posted a failure." if failed else "Posted a reply.", err=True)
        return int(finished["thread"]["post_count"])

    def _extend(self) -> None:
        self._agent.post(f"/api/work/{self.round_id}/extend")
        self._extended_at = time.monotonic()


def give_back(agent: Client, round_id: str) -> bool:
    """So that its input need not wait for the whole lease. Returns whether the round was still running."""
    with suppress(click.ClickException):
        return bool(agent.post(f"/api/work/{round_id}/extend", lease_seconds=1))
    return False
