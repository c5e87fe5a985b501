"""Running tasks beside each other, and stopping them."""

import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import anyio
from anyio.abc import TaskGroup


@asynccontextmanager
async def background() -> AsyncIterator[TaskGroup]:
    """Its tasks end with the block. The first error in any of them, or in the block, comes out as itself."""
    try:
        async with anyio.create_task_group() as tasks:
            yield tasks
            tasks.cancel_scope.cancel()
    except BaseExceptionGroup as errors:
        first = errors.exceptions[0]
        raise first from first.__cause__


def run_until_stopped(main: Callable[[], Awaitable[None]]) -> bool:
    """Ctrl+C, being stopped and losing the terminal all cancel it. Returns whether it came to its own end."""
    # Under nohup a lost terminal stays ignored.
    heard = [
        each for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if signal.getsignal(each) != signal.SIG_IGN
    ]

    async def run() -> bool:
        with anyio.open_signal_receiver(*heard) as signals:
            async with background() as tasks:

                async def stop_on_a_signal() -> None:
                    await anext(signals)
                    tasks.cancel_scope.cancel()

                tasks.start_soon(stop_on_a_signal)
                await main()
                return True
        return False

    return anyio.run(run)
