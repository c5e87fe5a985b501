"""Every two minutes: fetches the messages that a bridge's webhooks missed."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from threadbox.channels.inbound.missed_messages import bridges_in_use, catch_up
from threadbox.channels.provider import Rejected
from threadbox.common.logs import logger
from threadbox.outside import network


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, int]:
    read = 0
    for position in bridges_in_use():
        try:
            read += catch_up(position)
        except (Rejected, network.Unreached, network.Unanswered) as error:
            # A Mac that is asleep is no fault of ours, and the next run reads from the same place.
            logger.warning("Could not catch up", channel=position.channel, problem=str(error))
    return {"read": read}
