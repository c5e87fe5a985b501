"""What /health says while the projector is behind. On AWS, alarms say it."""

import json

from threadbox_host.dynamodb.stream import Backlog
from threadbox_host.messages import Response

BEHIND_AFTER_SECONDS = 30


def behind(backlog: Backlog, failure: str | None) -> Response | None:
    """`failure` is why its loop last failed. Anybody may ask, so the answer names no thread."""
    if backlog.seconds < BEHIND_AFTER_SECONDS and not backlog.parked:
        return None
    if failure:
        cause = f"The server cannot keep track of changes in its data folder ({failure})."
        remedy = "Make room on its disk, and check that the folder can be written to. It then catches up by itself."
    elif backlog.parked:
        cause = "Some changes keep failing, so their threads' rows are out of date."
        remedy = "They are tried again by themselves. If this lasts, the server's log says where they fail."
    else:
        cause = "Changes are waiting for their turn."
        remedy = "After a burst of work it catches up by itself. If this lasts, restart the server: nothing is lost."
    body = {"status": "behind", "seconds": backlog.seconds, "parked": backlog.parked, "cause": cause, "remedy": remedy}
    headers = [("content-type", "application/json"), ("cache-control", "no-store"), ("retry-after", "5")]
    return Response(503, headers, json.dumps(body).encode())
