"""What a listener can do: hand on what came, and say how its connection is."""

import json
import threading
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from threadbox.channels.chat_records import Connection
from threadbox.channels.inbound.receive import receive_update
from threadbox.channels.provider import Provider
from threadbox.channels.webhook import Webhook
from threadbox.store.transaction import Transaction, transact


@dataclass(frozen=True)
class Reception:
    provider: Provider
    stopped: threading.Event
    """Set when the settings change. What still arrives then is left for the next listener."""

    def store(self, update: object) -> None:
        receive_update(self.provider, Webhook("POST", {}, {}, json.dumps(update).encode()))

    @property
    def problem(self) -> str | None:
        return transact(self._connection).problem

    @property
    def caught_up_at(self) -> datetime | None:
        return transact(self._connection).caught_up_at

    def note(self, **state: Any) -> None:
        def write(tx: Transaction) -> None:
            stored = self._connection(tx)
            if any(getattr(stored, name) != value for name, value in state.items()) and not self.stopped.is_set():
                for name, value in state.items():
                    setattr(stored, name, value)
                tx.put(stored)

        transact(write)

    def _connection(self, tx: Transaction) -> Connection:
        return tx.get_or(Connection(channel=self.provider.SOURCE.key))
