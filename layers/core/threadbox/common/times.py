"""Times that callers give."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from threadbox.common.errors import invalid

CLOCKS_DIFFER_BY = timedelta(minutes=1)


def require_ahead(moment: datetime, now: datetime, field: str, zone: str | None = None) -> None:
    """Given a person's `zone`, it tells them the time there, which may not be what their device shows."""
    if moment < now - CLOCKS_DIFFER_BY:
        clock = f" It is now {now.astimezone(ZoneInfo(zone)):%H:%M} in {zone.replace('_', ' ')}." if zone else ""
        in_utc = f"is in the past. It is now {now:%Y-%m-%dT%H:%M:%SZ}."
        raise invalid(field, f"that time has passed.{clock} Choose a later one.", for_programs=in_utc)
