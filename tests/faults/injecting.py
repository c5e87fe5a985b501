"""Faults at each call to storage, the queue and providers. A seed decides them all."""

import json
from collections import Counter, deque
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from tests.support.box import Crash, failure
from threadbox.deliveries import delivery_queue
from threadbox.outside import network

MOST_REMEMBERED = 300
RESUME = {"pk": {"S": "an empty page"}, "sk": {"S": "an empty page"}}


class Faults:
    def __init__(self, box, draw, monkeypatch):
        self.box, self.draw, self.on, self.counts = box, draw, True, Counter()
        self.committed = lambda request: None
        self.intruder = None
        """Runs before a storage call now and then, so that calls really race."""
        self._earlier_answers, self._just_written, self._empty_pages = {}, deque(maxlen=6), []
        box._hooks = [self._storage]
        monkeypatch.setattr(network, "request", partial(self._provider, network.request))
        monkeypatch.setattr(delivery_queue, "enqueue", partial(self._queue, delivery_queue.enqueue))

    def happens(self, fault, chance):
        happens = self.on and self.draw.random() < chance
        self.counts[fault] += happens
        return happens

    def crash(self, where, chance):
        if self.happens(f"crash {where}", chance):
            raise Crash

    @contextmanager
    def off(self):
        before, self.on = self.on, False
        try:
            yield
        finally:
            self.on = before

    def _storage(self, action, request):
        if self.intruder and self.happens("race", 0.03):
            intruder, self.intruder = self.intruder, None
            intruder()
        self.crash("before a storage call", 0.01)
        if self.happens("throttling", 0.015):
            return failure("ThrottlingException")
        if action == "TransactWriteItems":
            return self._commit(request)
        if action == "BatchGetItem" and self.happens("unprocessed keys", 0.01):
            return _answer({"Responses": {"Table": []}, "UnprocessedKeys": request["RequestItems"]})
        return self._query(request) if action == "Query" else None

    def _commit(self, request):
        if self.happens("transaction conflict", 0.06):
            reasons = [{"Code": "None"} for _ in request["TransactItems"]]
            self.draw.choice(reasons)["Code"] = "TransactionConflict"
            return failure("TransactionCanceledException", CancellationReasons=reasons)
        reply = self.box.host.engine.answer("TransactWriteItems", json.dumps(request).encode())
        if reply[0] == 200:
            self.committed(request)
            self._just_written.extend(_key(each["Put"]["Item"]) for each in request["TransactItems"] if "Put" in each)
            self.crash("after a commit", 0.04)
        return reply

    def _query(self, request):
        if request.get("ExclusiveStartKey") == RESUME:
            request = self._empty_pages.pop()
        elif self.happens("empty page", 0.05):
            self._empty_pages.append(request)
            return _answer({"Items": [], "Count": 0, "ScannedCount": 1, "LastEvaluatedKey": RESUME})
        asked = json.dumps(request)
        page = json.loads(self.box.host.engine.answer("Query", asked.encode())[2])
        if "IndexName" not in request:
            return _answer(page)
        if self.happens("lagging index", 0.25):
            # As it was when it was last asked, or else without the latest writes.
            items = [each for each in page["Items"] if _key(each) not in self._just_written]
            return _answer(self._earlier_answers.get(asked) or page | {"Items": items, "Count": len(items)})
        if len(self._earlier_answers) > MOST_REMEMBERED:
            self._earlier_answers.clear()
        self._earlier_answers[asked] = page
        return _answer(page)

    def _queue(self, enqueue, key, delay=timedelta()):
        self.crash("before queueing", 0.03)
        copies = 0 if self.happens("lost message", 0.05) else 2 if self.happens("doubled message", 0.1) else 1
        for _ in range(copies):
            enqueue(key, delay + timedelta(seconds=30 * self.happens("delayed message", 0.1)))
        self.crash("after queueing", 0.03)

    def _provider(self, request, *arguments, **options):
        self.crash("before a provider", 0.04)
        if self.happens("provider unreachable", 0.08):
            raise network.Unreached("It could not be reached.")
        reply = request(*arguments, **options)
        self.crash("after a provider", 0.04)
        if self.happens("provider's answer lost", 0.15):
            raise network.Unanswered("It did not answer.")
        return reply


def _key(item):
    return item["pk"]["S"], item["sk"]["S"]


def _answer(body):
    return 200, {}, json.dumps(body).encode()
