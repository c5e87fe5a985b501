"""The same calls for a program that does several things at once."""

from collections.abc import Callable
from typing import Self, TypeVar

import anyio
import httpx2
from anyio import to_thread

from threadbox_cli.server.client import Client, Retries, Unreachable, way_to
from threadbox_cli.server.request import Page, Request

T = TypeVar("T")


class AsyncClient:
    def __init__(self, blocking: Client, timeout: float = 20) -> None:
        self.blocking = blocking
        self._http = httpx2.AsyncClient(
            base_url=blocking.url, headers=blocking.http.headers, timeout=timeout, **way_to(blocking.url)
        )

    @classmethod
    def at(cls, url: str, token: str, timeout: float) -> Self:
        return cls(Client.at(url, token), timeout)

    async def call(self, request: Request[T], patience: float = 0) -> T:
        """With patience, it must be a request that is safe to repeat."""
        retries = Retries(patience)
        while True:
            try:
                with self.blocking.reaching():
                    result: T = self.blocking.result_of(await self._http.request(**request.for_http()))
                return result
            except Unreachable as error:
                await anyio.sleep(retries.pause_after(error))

    async def items(self, request: Request[Page[T]], patience: float = 0, most: int = 1_000) -> list[T]:
        """At least the first `most` of a list."""
        page = await self.call(request := request.given(limit=100), patience)
        items = page["items"]
        while page["next_cursor"] and len(items) < most:
            page = await self.call(request.given(cursor=page["next_cursor"]), patience)
            items += page["items"]
        return items

    async def on_disk(self, step: Callable[[Client], T], patience: float = 0) -> T:
        """For a step that also reads or writes a file. Only an attempt takes a thread, and no pause does."""
        retries = Retries(patience)
        while True:
            try:
                return await to_thread.run_sync(step, self.blocking, abandon_on_cancel=True)
            except Unreachable as error:
                await anyio.sleep(retries.pause_after(error))
