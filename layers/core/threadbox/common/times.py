"""Times that callers give."""

from datetime import datetime, timedelta

from threadbox.common.errors import invalid

CLOCKS_DIFFER_BY = timedelta(minutes=1)


def require_ahead(moment: datetime, now: datetime, field: str) -> None:
    if moment < now - CLOCKS_DIFFER_BY:
        raise invalid(field, f"is in the past. It is now {now:%Y-%m-%dT%H:%M:%SZ}.")
