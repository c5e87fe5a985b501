"""SQS and its event source mapping, in memory. After a restart the schedule queues again whatever was here."""

import json
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice

from threadbox.common import clock
from threadbox_host.failures import report
from threadbox_host.functions import Functions
from threadbox_host.messages import Request, Response
from threadbox_host.template import QueueSource

LOOK_EVERY_SECONDS = 0.5
MOST_AT_ONCE = 500


@dataclass
class Message:
    body: str
    visible_at: datetime
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    receives: int = 0


class Queue:
    def __init__(self, source: QueueSource, functions: Functions) -> None:
        self._source, self._functions = source, functions
        self._changed = threading.Condition()
        self._senders = ThreadPoolExecutor(MOST_AT_ONCE)
        self.messages: list[Message] = []
        self.dead_letters: list[Message] = []

    def answer_sdk(self, request: Request) -> Response:
        """SendMessage is the only call that the functions make."""
        sent = json.loads(request.body)
        message = Message(sent["MessageBody"], clock.now() + timedelta(seconds=sent["DelaySeconds"]))
        with self._changed:
            self.messages.append(message)
            self._changed.notify()
        return Response.of_aws(200, MessageId=message.id)

    def deliver_batch(self, size: int = 1) -> bool:
        """Returns whether there was anything to deliver."""
        if batch := self._receive(size):
            self._deliver(batch)
        return bool(batch)

    def hand_out(self) -> float:
        """One turn of its loop. Each message gets a thread, so that a slow receiver delays no other."""
        with self._changed:
            self._changed.wait_for(lambda: self._visible(1), LOOK_EVERY_SECONDS)
        if batch := self._receive(1):
            try:
                self._senders.submit(self._deliver, batch)
            except Exception:
                self._put_back(batch)
                raise
        return 0

    def close(self) -> None:
        self._senders.shutdown()

    def _deliver(self, batch: list[Message]) -> None:
        records = [{"messageId": each.id, "body": each.body, "eventSource": "aws:sqs"} for each in batch]
        try:
            result = self._functions.invoke(self._source.function, {"Records": records})
            failed = {failure["itemIdentifier"] for failure in result["batchItemFailures"]}
        except Exception as error:
            report(self._source.function, error)
            failed = {each.id for each in batch}
        self._put_back([each for each in batch if each.id in failed])

    def _put_back(self, failed: list[Message]) -> None:
        with self._changed:
            for message in failed:
                message.visible_at = clock.now() + timedelta(seconds=self._source.visibility_seconds)
                (self.messages if message.receives < self._source.most_receives else self.dead_letters).append(message)

    def _visible(self, most: int) -> list[Message]:
        now = clock.now()
        return list(islice((each for each in self.messages if each.visible_at <= now), most))

    def _receive(self, most: int) -> list[Message]:
        with self._changed:
            batch = self._visible(most)
            for message in batch:
                message.receives += 1
                self.messages.remove(message)
            return batch
