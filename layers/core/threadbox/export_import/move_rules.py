"""What an export takes along, and what an import accepts."""

from threadbox import __version__
from threadbox.accounts.machine_records import MachineLogin
from threadbox.api.waiting.wait_records import Waiters
from threadbox.channels.chat_records import Connection, PairingCode
from threadbox.channels.delivery_records import Arrival
from threadbox.inbox.counts.count_records import Rebuilding, Reconciled
from threadbox.model.accounts import Agent, Group, Person, Registrations, RequestRate, SignInCode, Token
from threadbox.model.activity import Post
from threadbox.model.deliveries import Announced, Delivery, Held, LinePlace, Stall
from threadbox.model.deployment import Deployment
from threadbox.model.files import File
from threadbox.model.head import Head
from threadbox.model.record import Record
from threadbox.model.timers import Offer, Timer
from threadbox.oauth.oauth_records import App, Client, Code
from threadbox.outside.setup_records import Setup
from threadbox.sockets.socket_records import Listener, Socket, Ticket
from threadbox.threads.changes import errand_rules
from threadbox.threads.changes.change_records import Errand, MachineWorktrees
from threadbox.threads.contexts.context_records import Context
from threadbox.threads.conversations.conversation_records import Conversation, Reporter
from threadbox.threads.posts import delivery_status
from threadbox.threads.work import queue_rules
from threadbox.threads.work.worker_records import Progress, Worker

KEYS = ("callbacks", "push")
"""The signing keys. With them, subscribers' secrets and devices' subscriptions go on working."""
MOVED = "Threadbox was moved before it knew whether this had gone."

STAYS: tuple[type[Record], ...] = (
    Announced,
    Deployment,
    Held,
    PairingCode,
    Rebuilding,
    Reconciled,
    RequestRate,
    Setup,
    SignInCode,
    Stall,
)
STAYS += (Connection, Listener, Socket, Ticket, Waiters)
# Machines report these again.
STAYS += (Conversation, MachineWorktrees, Progress, Reporter, Worker)
# An app is connected to one address, and must connect again to another.
STAYS += (App, Client, Code, MachineLogin, Registrations)
_DATA = {Agent: "agents", Context: "contexts", File: "files", Group: "groups", Head: "threads"}


def exported(record: Record) -> list[Record]:
    """Nothing is left to go out, since the old deployment may still send it. What has come in is kept."""
    if isinstance(record, STAYS) or (isinstance(record, LinePlace) and record.line[0].endswith("#out")):
        return []
    if isinstance(record, Token) and record.kind == "oauth":
        return []
    if isinstance(record, Head):
        made = [
            Announced(thread_id=record.thread_id, position=record.end),
            queue_rules.offer(record),
            queue_rules.lease(record),
        ]
        return [record, *filter(None, made)]
    if isinstance(record, Errand) and record.is_pending:
        return [record, errand_rules.offer(record)]
    if isinstance(record, Offer) or (isinstance(record, Timer) and record.reason == "lease"):
        return []
    if isinstance(record, Person):
        record.paused_until, record.in_import = None, False
    if isinstance(record, Delivery) and record.pending and not isinstance(record, Arrival):
        record.state = "cancelled"
    for delivery in record.deliveries if isinstance(record, Post) else []:
        if delivery_status.status(delivery) == "queued":
            delivery.parts, delivery.reason = ["unconfirmed"], MOVED
    return [record]


def may_be_imported(record: Record) -> bool:
    return isinstance(record, Announced) or not isinstance(record, STAYS)


def belongs_to(record: Record) -> str | None:
    """The person, for what a deployment's smoke test leaves behind."""
    if isinstance(record, Head):
        return record.owner.id
    return record.person_id if isinstance(record, Agent | Person) else None


def other_data(record: Record, deployment: Deployment, owner: Person | None) -> str | None:
    """What it is, if it makes the deployment more than new. What a removed person had, nobody can reach."""
    if owner and owner.removed:
        return None
    if isinstance(record, Person) and record.person_id != deployment.first_person_id:
        return "other people"
    if isinstance(record, Person) and (record.devices or record.pairings):
        return "a device or a pairing of yours, which you could remove in Settings"
    return _DATA.get(type(record))


def is_newer(release: str) -> bool:
    """A later release may have added fields within a format, which this one would drop."""
    return [int(number) for number in release.split(".")] > [int(number) for number in __version__.split(".")]
