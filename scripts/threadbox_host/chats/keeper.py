"""Keeping one listener for each chat that is set up, with the settings that it has now."""

import threading
import time
from collections.abc import Callable
from typing import Any

from websockets.exceptions import WebSocketException

from threadbox.channels import registry
from threadbox.channels.provider import Rejected, Throttled
from threadbox.outside import network
from threadbox.outside.setup_records import Setup
from threadbox.store.transaction import Transaction
from threadbox_host.chats import slack_socket, telegram_polling
from threadbox_host.chats.reception import Reception
from threadbox_host.failures import report
from threadbox_host.loops import Loop

LISTENERS: dict[str, Callable[[Any, Reception], None]] = {
    "telegram": telegram_polling.listen,
    "slack": slack_socket.listen,
}
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.5, 30.0
FAILURES_BEFORE_SAYING = 4


class Keeper:
    def __init__(self) -> None:
        self._current: dict[str, tuple[int, threading.Event]] = {}

    def follow_settings(self) -> None:
        for channel in LISTENERS:
            setup = Transaction().get(Setup.at(channel))
            revision, stopped = self._current.get(channel, (0, threading.Event()))
            if setup is None or setup.rev == revision:
                continue
            stopped.set()
            stopped = threading.Event()
            if provider := registry.configured(Transaction(), channel):
                reception = Reception(provider, stopped)
                reception.note(problem=None)
                Loop(f"Listening to {provider.SOURCE.name}", _Listener(reception).listen, stopped).start()
            # Last, so that whatever failed above is done again.
            self._current[channel] = (setup.rev, stopped)

    def stop(self) -> None:
        for _, stopped in self._current.values():
            stopped.set()


class _Listener:
    def __init__(self, reception: Reception) -> None:
        self._reception, self._failures = reception, 0

    def listen(self) -> float:
        """One connection, for as long as it lasts. Returns the seconds until the next."""
        provider = self._reception.provider
        started, problem, asked_for = time.monotonic(), None, 0.0
        try:
            LISTENERS[provider.SOURCE.key](provider, self._reception)
        except Rejected as error:
            problem = str(error)
        except Throttled as error:
            asked_for = error.retry_after.total_seconds()
        except (network.Unreached, network.Unanswered, OSError, WebSocketException):
            if self._failures >= FAILURES_BEFORE_SAYING:
                problem = f"{provider.SOURCE.name} cannot be reached. Threadbox keeps trying."
        except Exception as error:
            # Nothing was acknowledged, so it comes again.
            report(f"Receiving from {provider.SOURCE.name}", error)
            problem = "Its messages cannot be stored just now. Threadbox keeps trying."
        self._failures = 0 if time.monotonic() - started > LONGEST_PAUSE_SECONDS else self._failures + 1
        if problem:
            self._reception.note(problem=problem)
        return max(asked_for, min(FIRST_PAUSE_SECONDS * (2.0 ** min(self._failures, 10) - 1), LONGEST_PAUSE_SECONDS))
