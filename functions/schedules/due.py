"""Every minute: lapsed leases, questions' deadlines, the ends of snoozes, abandoned uploads and overdue deliveries."""

from functools import partial
from itertools import islice
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from threadbox.background.fire_timers import due_timers, fire
from threadbox.common import clock
from threadbox.common.logs import logger
from threadbox.deliveries.overdue import queue_overdue
from threadbox.store.import_check import is_importing
from threadbox.store.transaction import transact

MOST_PER_RUN = 1_000


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, int]:
    """A timer that fails stays due for the next run, and holds up no other."""
    if is_importing():
        return {"fired": 0, "queued": 0}
    fired = failed = 0
    for timer in islice(due_timers(clock.now()), MOST_PER_RUN):
        try:
            while transact(partial(fire, timer)):
                pass
            fired += 1
        except Exception:
            logger.exception("Could not act on a timer", reason=timer.reason)
            failed += 1
    queued = queue_overdue(clock.now())
    if failed:
        raise RuntimeError(f"{failed} of {fired + failed} timers failed")
    return {"fired": fired, "queued": queued}
