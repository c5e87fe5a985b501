"""The queue of deliveries. A message holds only a key, so one that is lost or doubled changes nothing."""

import math
import os
from datetime import timedelta

from threadbox.model.deliveries import Delivery
from threadbox.model.record import Key
from threadbox.store.clients import client

LONGEST_DELAY = timedelta(minutes=15)
"""SQS's own limit."""


def enqueue(key: Key[Delivery], delay: timedelta = timedelta()) -> None:
    client("sqs").send_message(
        QueueUrl=os.environ["THREADBOX_QUEUE"],
        MessageBody=f"{key.pk}/{key.sk}",
        DelaySeconds=math.ceil(delay.total_seconds()),
    )


def key_in(message: str) -> Key[Delivery]:
    pk, _, sk = message.partition("/")
    return Key(pk, sk)
