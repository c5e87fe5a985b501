"""Queues each new delivery, so that whatever creates one writes to the table alone."""

from typing import Any

from aws_lambda_powertools.utilities.data_classes import DynamoDBStreamEvent
from aws_lambda_powertools.utilities.typing import LambdaContext

from threadbox.common.logs import logger
from threadbox.deliveries import delivery_queue
from threadbox.model.record import Key


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    for change in filter(None, (record.dynamodb for record in DynamoDBStreamEvent(event).records)):
        try:
            delivery_queue.enqueue(Key(change.keys["pk"], change.keys["sk"]))
        except Exception:
            logger.exception("Could not queue a delivery", sequence_number=change.sequence_number)
            return {"batchItemFailures": [{"itemIdentifier": change.sequence_number}]}
    return {"batchItemFailures": []}
