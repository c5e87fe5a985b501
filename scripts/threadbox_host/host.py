"""The whole application in one process: engine, functions, gateway and background work."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from urllib.parse import urlsplit

import httpx2

from threadbox_host import health
from threadbox_host.data_folder import DataFolder
from threadbox_host.dynamodb.engine import Engine
from threadbox_host.dynamodb.journal import Journal
from threadbox_host.dynamodb.stream import StreamReader
from threadbox_host.functions import Functions, Options, prepare_process
from threadbox_host.gateway import Gateway
from threadbox_host.loops import Loop
from threadbox_host.messages import Response
from threadbox_host.services import sdk
from threadbox_host.services.objects import Objects
from threadbox_host.services.parameters import Parameters
from threadbox_host.services.queue import Queue
from threadbox_host.services.sockets import Sockets
from threadbox_host.template import Template
from threadbox_host.transport import GatewayTransport

EXPIRY_INTERVAL_SECONDS = 3600
QUICKEST_SCHEDULE_SECONDS = 1
"""For what runs every minute on AWS, where no schedule can be quicker."""
FIRST_RUN_SECONDS = 60
PROJECTOR = "Projector"

_SCHEDULED = {"source": "aws.events", "detail-type": "Scheduled Event", "detail": {}}


class Host:
    """ministack keeps its tables in globals, so a process has one open host at a time."""

    def __init__(self, template: Template, folder: DataFolder, options: Options, *other_names: str) -> None:
        self.public_url = public_url = options.public_url
        self._stopping, self._holds_connections = threading.Event(), options.holds_connections
        self._loops: dict[str, Loop] = {}
        self._threads: list[threading.Thread] = []
        prepare_process(template, options)
        with ExitStack() as opened:
            opened.enter_context(folder.lock())
            self.journal = opened.enter_context(closing(Journal(folder.journal)))
            self.engine = opened.enter_context(closing(Engine(template, self.journal)))
            self.functions = Functions(template)
            self._opened = opened.pop_all()
        self._schedules = template.schedules
        objects = Objects(folder.objects, public_url)
        sdk.answer_with("s3", objects.answer_sdk)
        self.queue = Queue(template.queue_source, self.functions)
        self._opened.callback(self.queue.close)
        sdk.answer_with("sqs", self.queue.answer_sdk)
        sdk.answer_with("ssm", Parameters(folder.parameters).answer_sdk)
        self.sockets = Sockets(template.socket_function, self.functions)
        sdk.answer_with("apigatewaymanagementapi", self.sockets.answer_sdk)
        host_names = {urlsplit(public_url).hostname or "", *other_names}
        self.gateway = Gateway(template.routes, self.functions, objects, host_names, self._ill_health)
        self.stream_readers = [StreamReader(each, self.journal, self.functions) for each in template.stream_sources]

    def client(self, token: str | None = None) -> httpx2.Client:
        headers = {"authorization": f"Bearer {token}"} if token else {}
        return httpx2.Client(base_url=self.public_url, headers=headers, transport=GatewayTransport(self.gateway))

    def catch_up(self) -> None:
        """Deliver every pending stream record and message now. For use before `start`."""
        while any([reader.deliver_batch() for reader in self.stream_readers]) or self.queue.deliver_batch():  # noqa: C419
            pass

    def start(self) -> None:
        # Imported only now, since the core reads its environment as it loads.
        from threadbox.deliveries import overdue

        overdue.take_up_after_a_stop()
        for reader in self.stream_readers:
            function = reader.source.function
            self._start(Loop(function, partial(reader.read, self.engine.has_records[function]), self._stopping))
            self._start(Loop(f"{function}'s retry", reader.retry_parked, self._stopping))
        self._start(Loop("The queue", self.queue.hand_out, self._stopping))
        self._every(EXPIRY_INTERVAL_SECONDS, "Expiry", lambda: self.engine.discard_expired(time.time()))
        if self._holds_connections:
            from threadbox_host.chats.keeper import Keeper

            keeper = Keeper()
            self._opened.callback(keeper.stop)
            self._every(QUICKEST_SCHEDULE_SECONDS, "Following the chats' settings", keeper.follow_settings)
        for schedule in self._schedules:
            seconds = QUICKEST_SCHEDULE_SECONDS if schedule.minutes == 1 else schedule.minutes * 60
            self._every(seconds, schedule.function, partial(self.functions.invoke, schedule.function, _SCHEDULED))
        # Last, or the imports above would have to take turns with it.
        self._threads.append(loading := threading.Thread(target=self.functions.load_all, daemon=True))
        loading.start()

    def close(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()
        self._opened.close()

    def _start(self, loop: Loop) -> None:
        self._loops[loop.name] = loop
        self._threads.append(loop.start())

    def _every(self, seconds: float, name: str, job: Callable[[], object]) -> None:
        def step() -> float:
            job()
            return seconds

        # The first run comes soon even if later ones are hours apart: a laptop's server may not live that long.
        soon = min(seconds, FIRST_RUN_SECONDS)
        self._start(Loop(name, step, self._stopping, first_pause=soon, pause_after_failure=seconds))

    def _ill_health(self) -> Response | None:
        [reader] = [each for each in self.stream_readers if each.source.function == PROJECTOR]
        loop = self._loops.get(PROJECTOR)
        return health.behind(reader.backlog(), loop.failure if loop else None)
