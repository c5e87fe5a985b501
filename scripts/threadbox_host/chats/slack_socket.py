"""Slack's Socket Mode."""

import json
import ssl
import time
from datetime import timedelta

import truststore
from websockets.sync.client import ClientConnection, connect

from threadbox.channels.inbound.receive import receive
from threadbox.channels.provider import Rejected, Throttled
from threadbox.channels.providers.slack.provider import Slack
from threadbox.common import clock
from threadbox.model.accounts import PEOPLE, Person
from threadbox.outside import network
from threadbox.store import ranges
from threadbox_host.chats.reception import Reception

SOCKET_HOSTS = ("*.slack.com",)
TICK_SECONDS, ASLEEP_SECONDS, RECOUNT_SECONDS, PAUSE_SECONDS = 1, 15, 60, 5
OVERLAP, LONGEST_CATCH_UP = timedelta(minutes=10), timedelta(days=30)
SHARED = (
    "Another program is connected as this Slack app, so some taps do not arrive here. Give each Threadbox its own app."
)
NO_APP_TOKEN = "This server needs an app token to receive from Slack. Save one in Settings, or serve with --webhooks."
TURNED_OFF = "Socket Mode has been turned off for this app. Turn it on again in the app's settings at Slack."


def listen(slack: Slack, reception: Reception) -> None:
    if not slack.app_token:
        raise Rejected(NO_APP_TOKEN)
    url = slack.socket_address()
    if network.url_problem(url.replace("ws", "http", 1), SOCKET_HOSTS):
        raise Rejected("Slack named a socket that is not its own.")
    certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if url.startswith("wss:") else None
    with connect(url, ssl=certificates, proxy=None, close_timeout=1) as socket:
        is_shared = json.loads(socket.recv(network.TIMEOUT_SECONDS)).get("num_connections", 1) > 1
        reception.note(problem=SHARED if is_shared else None)
        # Only a greeting says how many are connected, and it may have counted our own last connection.
        _receive(slack, socket, reception, time.time() + RECOUNT_SECONDS if is_shared else float("inf"))


def _catch_up(slack: Slack, reception: Reception) -> float:
    """Returns when to try again. What is read twice is stored once."""
    now, problem = clock.now(), None
    since = max((reception.caught_up_at or now) - OVERLAP, now - LONGEST_CATCH_UP)
    pairings = (person.pairings.get(slack.SOURCE.key) for person in ranges.listed(Person, PEOPLE))
    for pairing in filter(None, pairings):
        try:
            receive(slack, slack.written_by(pairing.identities["user"], since))
        except Throttled as pause:
            # What is written now must not wait for what was written then.
            return time.time() + max(pause.retry_after.total_seconds(), PAUSE_SECONDS)
        except Rejected as error:
            problem = f"What was written while Threadbox was away could not be read. {error}"
    reception.note(**{"problem": problem} if problem else {"caught_up_at": now})
    return float("inf")


def _receive(slack: Slack, socket: ClientConnection, reception: Reception, until: float) -> None:
    """Also returns after the machine has slept, which the wall clock shows."""
    awake_at = catch_up_at = time.time()
    while not reception.stopped.is_set() and time.time() < min(until, awake_at + ASLEEP_SECONDS):
        # Before anything newer, so that the order holds.
        if time.time() >= catch_up_at:
            catch_up_at = _catch_up(slack, reception)
        awake_at = time.time()
        try:
            envelope = json.loads(socket.recv(TICK_SECONDS))
        except TimeoutError:
            continue
        if envelope.get("reason") == "link_disabled":
            raise Rejected(TURNED_OFF)
        if envelope.get("type") == "disconnect":
            return
        if "envelope_id" in envelope:
            reception.store(envelope.get("payload", {}))
            socket.send(json.dumps({"envelope_id": envelope["envelope_id"]}))
