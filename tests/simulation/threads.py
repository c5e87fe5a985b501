"""The model's threads: what they hold, and the row that each has."""

import unicodedata
from dataclasses import dataclass, field

PERSON = "person"


def same(name):
    return " ".join(unicodedata.normalize("NFD", name).lower().replace("ß", "ss").split())


@dataclass(eq=False)
class Post:
    id: str
    by: str
    at: float
    body: str
    questions: dict = field(default_factory=dict)
    flagged: bool = False
    meant_for: set = field(default_factory=set)
    ended: set = field(default_factory=set)


@dataclass
class Event:
    """Something that a wait returns: to one agent, or with none to any."""

    status: str
    to: str | None
    posts_so_far: int
    post: Post | None = None


@dataclass(eq=False)
class Thread:
    id: str
    project: str
    address: tuple | None = None
    source: str = "chat"
    posts: list = field(default_factory=list)
    events: list = field(default_factory=list)
    last_agent: str | None = None
    tags: list = field(default_factory=list)
    closed_by: str | None = None
    undoable: dict | None = None

    looked: int = 0
    row_deleted: int = 0
    marked_unread: bool = False
    snoozed_until: float | None = None
    picks: set = field(default_factory=set)
    handed: dict = field(default_factory=dict)

    parent: "Thread | None" = None
    delegator: str | None = None
    assignee: str | None = None
    queue: list = field(default_factory=list)
    round: dict | None = None
    paused: dict | None = None
    was_cut_off: bool = False
    queued_since: float = 0
    stopped_since: float | None = None
    lapses: int = 0
    cancelled: bool = False

    @property
    def root(self):
        return self.parent.root if self.parent else self

    @property
    def status(self):
        states = {"closed": self.closed_by, "running": self.round, "queued": self.queue, "cancelled": self.cancelled}
        return next((name for name, holds in states.items() if holds), "idle")

    @property
    def person_posted(self):
        return max((n for n, post in enumerate(self.posts, 1) if post.by == PERSON), default=0)

    @property
    def unseen(self):
        return len(self.posts[max(self.looked, self.person_posted) :])

    def open_questions(self):
        return [(post, each) for post in self.posts for key, each in post.questions.items() if key not in post.ended]

    def waiting_posts(self):
        later = self.posts[self.person_posted :]
        flags = [post for post in later if post.flagged and not post.questions and not post.ended]
        return [post for post, _ in self.open_questions()] + flags

    def held_up(self):
        return len({same(work) for _, question in self.open_questions() for work in question.get("holds_up", [])})

    def is_stopped(self):
        """By its work. A delegated task that was given up is its parent's concern."""
        return self.stopped_since is not None and not self.closed_by and bool(self.queue or not self.delegator)

    def section(self):
        if self.is_stopped() or any(question.get("stopped") for _, question in self.open_questions()):
            return "stopped"
        if self.held_up():
            return "holding"
        if self.waiting_posts():
            return "waiting"
        if self.marked_unread:
            return "new"
        if any(self.handed.get(agent, 0) < len(self.posts) for agent in self.posts[-1].meant_for):
            return "sent"
        return "new" if self.unseen else "quiet"

    def has_row(self):
        kept = self.closed_by != PERSON and self.unseen and self.row_deleted < len(self.posts)
        only_for_requests = "memory" in self.tags or (self.parent and not self.person_posted)
        shown = (self.closed_by is None or kept) and self.snoozed_until is None
        return shown and (not only_for_requests or self.waiting_posts() or self.is_stopped())

    def wake(self):
        was_snoozed, self.snoozed_until = self.snoozed_until is not None, None
        if was_snoozed and self.has_row() and self.section() in ("sent", "quiet"):
            self.marked_unread = True

    def latest_first(self):
        return -self.posts[-1].at, self.id

    def rank(self):
        if not (since := [post.at for post in self.waiting_posts()] + [self.stopped_since] * self.is_stopped()):
            return self.latest_first()
        return -self.held_up() * (self.section() == "holding"), min(since), self.id

    def row(self):
        picked = any((post.id, question["key"]) in self.picks for post, question in self.open_questions())
        running = bool(self.round) and not any(question.get("stopped") for _, question in self.open_questions())
        return {"thread_id": self.id, "unseen": self.unseen, "answered_not_sent": picked, "running": running}

    def add(self, post, *, is_input=False):
        self.posts.append(post)
        if not self.queue and self.closed_by:
            self.dismiss_failure()
        if not self.queue and is_input:
            self.queued_since, self.stopped_since = post.at, None
        self.reopen()
        if post.questions or post.flagged:
            self.snoozed_until = None
        if is_input:
            self.queue.append(post)
            self.cancelled = False

    def happened(self, status, to=None, post=None):
        self.events.append(Event(status, to, len(self.posts), post))

    def hand(self, agent, events):
        mine = [event.posts_so_far for event in events if event.to in (None, agent)]
        self.handed[agent] = max([self.handed.get(agent, 0), *mine])

    def put_round_back(self):
        if self.round:
            self.queue, self.queued_since, self.round = self.round["inputs"] + self.queue, self.round["since"], None

    def take(self, post):
        self.queue.remove(post)
        if self.paused and post in self.paused["inputs"]:
            self.paused = None
        if not self.queue:
            self.was_cut_off, self.stopped_since = False, None

    def start(self, round):
        self.round, self.paused, self.was_cut_off, self.stopped_since = round, None, False, None

    def resume(self, now):
        round = self.paused
        if round["inputs"][0] in self.queue:
            self.queue, self.queued_since = self.queue[len(round["inputs"]) :], now
        self.lapses = round["lapses"]
        self.start(round)

    def dismiss_failure(self):
        if self.stopped_since is not None:
            self.stopped_since = self.paused = None

    def assign(self, agent):
        if agent != self.assignee:
            failed_at = None if self.queue else self.stopped_since
            self.put_round_back()
            self.start(None)
            self.assignee, self.lapses, self.stopped_since = agent, 0, failed_at

    def reopen(self):
        self.closed_by = self.undoable = None
