"""DynamoDB. The journal holds the whole table, and ministack decides whatever is not plainly in order."""

import itertools
import json
import threading
import time
from contextlib import ExitStack

from threadbox.common import clock
from threadbox_host.dynamodb import emulator, plain_requests
from threadbox_host.dynamodb.journal import Change, Journal, Json
from threadbox_host.dynamodb.plain_requests import ItemKey, Write
from threadbox_host.dynamodb.reads import EMPTY_TABLE, READS, Reads, places_read
from threadbox_host.dynamodb.stream import matches
from threadbox_host.dynamodb.wakers import Place, Wakers
from threadbox_host.failures import cause_of, stop_server
from threadbox_host.services import sdk
from threadbox_host.services.sdk import Reply
from threadbox_host.template import Template


class Engine:
    def __init__(self, template: Template, journal: Journal) -> None:
        self._table = table = template.table
        self._expiry_attribute = table["TimeToLiveSpecification"]["AttributeName"]
        self._sources = template.stream_sources
        self._journal = journal
        self._reads = Reads(table["GlobalSecondaryIndexes"], journal)
        self._key_names = {each["AttributeName"] for each in table["AttributeDefinitions"]}
        self._partition_keys = [
            "pk",
            *(each["KeySchema"][0]["AttributeName"] for each in table["GlobalSecondaryIndexes"]),
        ]
        self.wakers = Wakers()
        # A write checks and commits in one step, a batch of reads sees one state, and ministack is not thread-safe.
        self._lock = threading.Lock()
        self.has_records = {source.function: threading.Event() for source in self._sources}
        # From the clock, since records of an earlier run may still be waiting.
        self._sequence_numbers = itertools.count(10**20 + time.time_ns())

        self._opened = ExitStack()
        self._opened.enter_context(emulator.holding(table | {"TableName": EMPTY_TABLE}))
        sdk.answer_json_with("dynamodb", self.answer)

    def answer(self, action: str, body: bytes) -> Reply:
        request = json.loads(body)
        with self._lock:
            if action in READS:
                self.wakers.note_read(places_read(request))
                return self._reads.answer(action, request)
            writes = plain_requests.writes_in(action, request)
            stored = {write.key: json.loads(self._journal.image(*write.key) or "null") for write in writes}
            is_small = len(body) <= plain_requests.MOST_BYTES
            if not (is_small and plain_requests.surely_succeed(writes, stored, self._key_names)):
                # Under its token ministack would keep the request for ten minutes. Here no reply is ever lost.
                request.pop("ClientRequestToken", None)
                with emulator.holding(self._table, filter(None, stored.values())):
                    if (reply := emulator.request(action, json.dumps(request).encode()))[0] != 200:
                        return reply
            self._commit(writes, stored)
            return 200, {}, b"{}"

    def discard_expired(self, now: float) -> None:
        for pk, sk in self._journal.expired(now):
            delete = {"TableName": self._table["TableName"], "Key": {"pk": {"S": pk}, "sk": {"S": sk}}}
            self.answer("DeleteItem", json.dumps(delete).encode())

    def close(self) -> None:
        with self._lock:
            self._opened.close()

    def _commit(self, writes: list[Write], stored: dict[ItemKey, Json | None]) -> None:
        changes = [
            self._change(write)
            for write in writes
            if write.verb == "Put" or (write.verb == "Delete" and stored[write.key])
        ]
        records = [self._stream_record(change, existed=bool(stored[change.pk, change.sk])) for change in changes]
        deliveries = [
            (source.function, record)
            for record in records
            for source in self._sources
            if any(matches(pattern, record) for pattern in source.patterns)
        ]
        try:
            self._journal.commit(changes, deliveries)
        except Exception as error:
            # After a failed flush, nobody can tell what the disk holds.
            stop_server(f"it could not write to its data folder ({cause_of(error)})")
        self.wakers.note_written(place for change in changes for place in self._places(change))
        for function, _ in deliveries:
            self.has_records[function].set()

    def _places(self, change: Change) -> list[Place]:
        image = change.image or {"pk": {"S": change.pk}}
        return [(change.pk, change.sk), *(image[name]["S"] for name in self._partition_keys if name in image)]

    def _change(self, write: Write) -> Change:
        expiry = write.attributes.get(self._expiry_attribute)
        return Change(*write.key, write.details.get("Item"), int(expiry["N"]) if expiry else None)

    def _stream_record(self, change: Change, *, existed: bool) -> Json:
        number = str(next(self._sequence_numbers))
        return {
            "eventID": number,
            "eventName": "REMOVE" if change.image is None else "MODIFY" if existed else "INSERT",
            "eventSource": "aws:dynamodb",
            "dynamodb": {
                "ApproximateCreationDateTime": int(clock.now().timestamp()),
                "Keys": {"pk": {"S": change.pk}, "sk": {"S": change.sk}},
                "SequenceNumber": number,
                "StreamViewType": "KEYS_ONLY",
            },
        }
