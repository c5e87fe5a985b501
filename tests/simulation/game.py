"""Plays seeded moves against the product and the model, with races, retries, restarts and an unruly stream."""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta

from tests.simulation.model import Model
from tests.simulation.moves import AGENTS, Moves
from tests.simulation.threads import PERSON, same
from tests.support.actor import OPERATIONS, Refused, refused, thread_ids
from tests.support.box import writes
from threadbox.common import clock

# These write the thread's head, so the loser of a race decides again, and counts as coming second.
RACERS = {"send": 10, "post": 3, "answer": 4, "end_question": 1, "close": 3, "undo": 2}
RACERS |= {"topic": 2, "update": 1, "claim": 7, "extend": 1, "finish": 4, "cancel": 1, "delegate": 2}
INTRUDERS = RACERS | {"look": 3, "read": 2, "wait": 3, "close_many": 1, "restore": 1, "snooze": 1, "unread": 1}
ALL_MOVES = INTRUDERS | {"draft": 2}
DAWN = datetime(2030, 1, 1, tzinfo=UTC)


class Game:
    def __init__(self, box, seed, monkeypatch):
        self.box, self.random, self.model = box, random.Random(seed), Model()
        self.moves = Moves(self.random, self.model)
        # Ids break ties, so a seed must decide them too.
        monkeypatch.setattr("secrets.token_hex", lambda size: self.random.randbytes(size).hex())
        self.actors = {PERSON: box.person} | {name: box.person.new_agent(name) for name in AGENTS}
        self.ids = {name: actor.id for name, actor in self.actors.items()}
        self.keyed, self.in_flight = [], []
        self._request_ids = iter(range(10**9))
        box.stream_is_held, box.checks_schemas = True, False

    def play(self, turns, projector_races=4):
        plays = {
            self.plain: 55,
            self.race: 18,
            self.retry: 8,
            self.deliver: 14,
            self.race_projectors: projector_races,
            self.restart: 1,
        }
        for turn in range(1, turns + 1):
            self.model.now += self.random.choice([0, 0, 1, 60])
            with clock.stopped_at(DAWN + timedelta(seconds=self.model.now)):
                self.run_schedule()
                self.random.choices(list(plays), list(plays.values()))[0]()
                if turn % 25 == 0:
                    self.compare()
        with clock.stopped_at(DAWN + timedelta(seconds=self.model.now)):
            self.compare_with_rebuild()

    def run_schedule(self):
        self.box.run_schedule()
        if raised := self.model.run_schedule():
            person = self.actors[PERSON]
            notices = [each for each in person.every("list_topics") if each["thread_id"] not in self.model.threads]
            assert [each["source"] for each in notices] == ["notices"] * raised
            for notice in notices:
                self.model.notice(person.posts(notice)[0])

    def call(self, by, operation, arguments):
        return self.actors[by].call(operation, **self.spelled_out(arguments))

    def spelled_out(self, value, name=None):
        """The model's names and seconds as the product's ids and times."""
        if isinstance(value, dict):
            return {key: self.spelled_out(each, key) for key, each in value.items()}
        if isinstance(value, list):
            return [self.spelled_out(each) for each in value]
        if name in ("until", "expires_at"):
            return (DAWN + timedelta(seconds=value)).isoformat()
        return self.ids[value] if name == "assignee" else value

    def plain(self, weights=ALL_MOVES):
        self.make(*self.moves.draw(weights))

    def make(self, by, operation, arguments):
        if OPERATIONS[operation][0] == "POST" and ("task_id" in arguments or self.random.random() < 0.7):
            arguments = arguments | {"request_id": f"r{next(self._request_ids)}"}
        try:
            result = self.call(by, operation, arguments)
        except Refused as refusal:
            result = refusal.code
        getattr(self.model, operation)(by, arguments, result)
        if isinstance(result, str):
            assert result in ("question_closed", "forbidden", "round_over")
            return
        self.moves.learn(by, operation, result)
        if "request_id" in arguments:
            self.keyed.append((by, operation, arguments, result))

    def race(self):
        move = self.moves.draw(RACERS)
        twin = move[1] == "send_message" and self.random.random() < 0.5
        with self.box.interrupted_by(lambda: self.make(*move) if twin else self.plain(INTRUDERS), writes("head")):
            self.make(*move)

    def retry(self):
        if not self.keyed:
            return
        by, operation, arguments, first = self.random.choice(self.keyed)
        assert self.call(by, operation, arguments) == first | {"replayed": True}
        if "body" in arguments:
            with refused("request_id_reused"):
                self.call(by, operation, arguments | {"body": "Something else"})

    def restart(self):
        self.box.restart()

    def deliver(self, everything=False):
        """Some of the records, in any order, some of them twice. The rest stay in flight."""
        pending = self.box.host.journal.pending("Projector", 10**6)
        self.box.host.journal.acknowledge(list(pending))
        self.in_flight += pending.values()
        self.random.shuffle(self.in_flight)
        count = len(self.in_flight) if everything else self.random.randint(0, len(self.in_flight))
        batch, self.in_flight = self.in_flight[:count], self.in_flight[count:]
        self.in_flight += self.random.sample(batch, len(batch) // 4)
        assert self.box.invoke("Projector", {"Records": batch}) == {"batchItemFailures": []}

    def race_projectors(self):
        def overtake():
            self.plain()
            self.deliver(everything=True)

        with self.box.interrupted_by(overtake):
            self.deliver()

    def compare(self):
        self.deliver(everything=True)
        person = self.actors[PERSON]
        for project in (None, "WEB"):
            sections = person.list_inbox(limit=100, project=project)["sections"]
            expected = self.model.inbox(project and same(project))
            fields = ("thread_id", "unseen", "answered_not_sent", "running")
            rows = {each["key"]: [{name: row[name] for name in fields} for row in each["items"]] for each in sections}
            assert rows == expected
            counted = person.list_inbox(limit=1, project=project)["sections"]
            counts = {key: len(rows) for key, rows in expected.items()}
            assert {each["key"]: each["count"] for each in counted} == counts, "The counts differ from the rows"
        projects = person.list_projects()["items"]
        assert {same(each["name"]): (each["threads"], each["unread"]) for each in projects} == self.model.projects()
        assert thread_ids(person.every("list_inbox", order="newest", limit=10)) == self.model.flat_inbox()
        for view in ("open", "closed"):
            listed, expected = person.every("list_topics", view=view), self.model.catalog(view)
            assert [(each["thread_id"], each["status"]) for each in listed] == [
                (each.id, each.status) for each in expected
            ]
            counted = {same(each["name"]): each["threads"] for each in person.count_topics(view=view)["items"]}
            assert counted == Counter(each.project for each in expected), "The counts differ from the rows"

    def compare_with_rebuild(self):
        self.compare()
        person = self.actors[PERSON]
        for thread in self.model.threads.values():
            assert [post["body"] for post in person.posts({"thread_id": thread.id})] == [p.body for p in thread.posts]

        def everything():
            return (
                person.list_inbox(limit=100),
                person.count_topics(),
                [actor.list_projects() for actor in self.actors.values()],
            )

        streamed = everything()
        assert self.box.invoke("Reconcile")["drift"] == 0
        assert self.box.invoke("Rebuild") == {"threads": len(self.model.threads), "finished": True}
        assert everything() == streamed
