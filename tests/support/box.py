"""The application in the test's own process, with its storage calls in view."""

import json
from contextlib import contextmanager

from tests.support import policies
from tests.support.actor import Actor
from threadbox.search import cache as search_cache
from threadbox.store import parameters
from threadbox_host.data_folder import DataFolder
from threadbox_host.functions import Options
from threadbox_host.host import Host
from threadbox_host.services import sdk
from threadbox_host.template import Template

TEMPLATE = Template()


class Crash(BaseException):
    """The function died here. Nothing in the product can catch it."""


class Box:
    url = "http://127.0.0.1:9"
    checks_schemas = True

    def __init__(self, path):
        self.folder = DataFolder(path)
        self.stream_is_held = False
        self.options = {"allow_loopback": True}
        self._hooks = []
        self._open()
        self.person = Actor(self, self.invoke("FirstPerson")["token"])

    def _open(self):
        self.host = Host(TEMPLATE, self.folder, Options(self.url, **self.options))
        policies.enforce_on(self.host.functions)
        parameters.read.cache_clear()
        search_cache._slot.cache_clear()
        self._http = self.host.client()
        sdk.answer_json_with("dynamodb", self._answer)

    def _answer(self, action, body):
        for hook in self._hooks:
            if reply := hook(action, json.loads(body)):
                return reply
        return self.host.engine.answer(action, body)

    def close(self):
        self.host.close()

    def restart(self):
        self.close()
        self._open()

    def start_anew(self):
        """Another, empty deployment takes this one's place. Returns its first person."""
        self.switch_to(self.folder.path.with_name(f"{self.folder.path.name}+"))
        self._hooks, self.stream_is_held = [], False
        self.person = Actor(self, self.invoke("FirstPerson")["token"])
        return self.person

    def switch_to(self, path):
        self.folder = DataFolder(path)
        self.restart()

    def invoke(self, function, event=None):
        return self.host.functions.invoke(function, event or {})

    def run_schedule(self):
        """Returns how many timers were due."""
        fired = self.invoke("Due")["fired"]
        if not self.stream_is_held:
            self.host.catch_up()
        return fired

    def request(self, method, path, **options):
        self._http.cookies.clear()
        response = self._http.request(method, path, **options)
        if not self.stream_is_held:
            self.host.catch_up()
        return response

    @contextmanager
    def holding_queue(self):
        """Deliveries are made and queued, and none is sent. Yields the queue's messages."""
        self.host.queue.deliver_batch = lambda: False
        try:
            yield self.host.queue.messages
        finally:
            vars(self.host.queue).pop("deliver_batch", None)
        self.host.catch_up()

    @contextmanager
    def holding_stream(self):
        before, self.stream_is_held = self.stream_is_held, True
        try:
            yield
        finally:
            self.stream_is_held = before
        if not before:
            self.host.catch_up()

    @contextmanager
    def intercepting(self, hook):
        """`hook(action, request)` runs before each storage call of a request, and may answer in its place."""
        with self.holding_stream():
            before, self._hooks = self._hooks, [hook]
            try:
                yield
            finally:
                self._hooks = before

    @contextmanager
    def storage_calls(self):
        calls = []
        with self.intercepting(lambda action, request: calls.append((action, request))):
            yield calls

    @contextmanager
    def interrupted_by(self, intruder, when=lambda action, request: action == "TransactWriteItems", skip=0):
        """Runs `intruder` once, just before a storage call. Yields a list that then holds its result."""
        results, seen = [], []

        def hook(action, request):
            if when(action, request):
                seen.append(action)
                if len(seen) == skip + 1:
                    with self.intercepting(lambda *_: None):
                        results.append(intruder())

        with self.intercepting(hook):
            yield results

    def items(self):
        """Everything on disk."""
        return list(map(json.loads, self.host.journal.images()))


def crash():
    raise Crash


def failure(error_type, **fields):
    """A reply as DynamoDB words it."""
    body = {"__type": f"com.amazonaws.dynamodb.v20120810#{error_type}", "message": error_type, **fields}
    return 400, {"content-type": "application/x-amz-json-1.0"}, json.dumps(body).encode()


def writes(kind):
    """Matches a transaction that puts an item of this kind."""
    return lambda action, request: any(
        each.get("Put", {}).get("Item", {}).get("kind") == {"S": kind} for each in request.get("TransactItems", [])
    )
