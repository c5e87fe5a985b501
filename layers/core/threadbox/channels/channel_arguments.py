"""Naming a channel."""

from typing import Annotated

from pydantic import AfterValidator, Field

from threadbox.api.arguments import Id
from threadbox.channels.registry import CHANNELS


def _known(given: str) -> str:
    if given.strip().lower() not in CHANNELS:
        raise ValueError(f"must be one of: {', '.join(CHANNELS)}")
    return given.strip().lower()


Channel = Annotated[Id, AfterValidator(_known), Field(json_schema_extra={"enum": list(CHANNELS)})]
