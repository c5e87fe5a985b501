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

    def section(self):
        if any(question.get("stopped") for _, question in self.open_questions()):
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
        return shown and (not only_for_requests or self.waiting_posts())

    def wake(self):
        was_snoozed, self.snoozed_until = self.snoozed_until is not None, None
        if was_snoozed and self.has_row() and self.section() in ("sent", "quiet"):
            self.marked_unread = True

    def latest_first(self):
        return -self.posts[-1].at, self.id

    def rank(self):
        if not (waiting := self.waiting_posts()):
            return self.latest_first()
        return -self.held_up() * (self.section() == "holding"), min(post.at for post in waiting), self.id

    def row(self):
        picked = any((post.id, question["key"]) in self.picks for post, question in self.open_questions())
        return {"thread_id": self.id, "unseen": self.unseen, "answered_not_sent": picked, "running": bool(self.round)}

    def add(self, post, *, is_input=False):
        self.posts.append(post)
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
            self.queue, self.round = self.round["inputs"] + self.queue, None

    def assign(self, agent):
        if agent != self.assignee:
            self.put_round_back()
            self.assignee, self.lapses = agent, 0

    def reopen(self):
        self.closed_by = self.undoable = None
