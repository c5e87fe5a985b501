"""The one way to do something again and again in the background. No loop ends while the server goes on."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from threadbox_host.failures import cause_of, report, stop_server


@dataclass
class Loop:
    name: str
    step: Callable[[], float]
    """Returns the seconds until its next turn."""
    stopping: threading.Event
    first_pause: float = 0
    pause_after_failure: float = 1
    failure: str | None = field(default=None, init=False)
    """Why the last turn failed, if it did."""

    def start(self) -> threading.Thread:
        thread = threading.Thread(target=self._run, name=self.name, daemon=True)
        thread.start()
        return thread

    def _run(self) -> None:
        pause = self.first_pause
        try:
            while not self.stopping.wait(pause):
                pause = self._take_turn()
        except BaseException as error:
            stop_server(f"{self.name} cannot go on ({cause_of(error)})")

    def _take_turn(self) -> float:
        try:
            pause = self.step()
        except Exception as error:
            # A failure that lasts is logged once, so that the log does not fill the disk.
            if cause_of(error) != self.failure:
                report(self.name, error)
            self.failure = cause_of(error)
            return self.pause_after_failure
        self.failure = None
        return pause
