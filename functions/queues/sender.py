"""Carries out the deliveries that the queue names."""

from typing import Any

from aws_lambda_powertools.utilities.data_classes import SQSEvent
from aws_lambda_powertools.utilities.typing import LambdaContext

from threadbox.background.send_delivery import deliver
from threadbox.common.logs import logger
from threadbox.deliveries import delivery_queue


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    """A receiver's refusal is recorded on its delivery. Only our own failures go back to SQS."""
    failures = []
    for message in SQSEvent(event).records:
        try:
            deliver(delivery_queue.key_in(message.body))
        except Exception:
            logger.exception("Could not carry out a delivery", message_id=message.message_id)
            failures.append({"itemIdentifier": message.message_id})
    return {"batchItemFailures": failures}
