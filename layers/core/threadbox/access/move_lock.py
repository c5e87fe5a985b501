"""What must wait while data moves."""

from datetime import datetime

from threadbox.common.errors import SAME_REQUEST_ID, Refusal
from threadbox.model.accounts import Caller
from threadbox.model.deployment import Deployment


def require_no_move(deployment: Deployment | None, caller: Caller, now: datetime, *, writes: bool) -> None:
    """The deployment is needed only if the caller's person is `in_import`."""
    if deployment and deployment.importing and (writes or caller.id != deployment.first_person_id):
        raise Refusal(
            "busy", "An import is under way. If it was interrupted, run it again with the same file.", retry_after=10
        )
    if writes and caller.person.paused_until and caller.person.paused_until > now:
        raise Refusal("busy", "An export is under way. Try again.", advice=SAME_REQUEST_ID, retry_after=1)
