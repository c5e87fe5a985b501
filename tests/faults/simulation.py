"""A person, their agents and machines, a tab, a phone and a chat, on the real handlers, with everything going wrong."""

import itertools
import json
import random
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial

from pynamodb.exceptions import QueryError

from tests.fakes.channels import paired
from tests.fakes.push_service import PushService
from tests.faults.history import Broken, History, Write, require
from tests.faults.injecting import Faults
from tests.faults.laptops import Laptops
from tests.faults.listeners import NET, Tab, WaitingAgent
from tests.support.actor import Refused
from tests.support.box import Crash
from tests.support.waiting import pausing_for
from threadbox.background.rebuild_projections import DERIVED
from threadbox.common import clock
from threadbox.common.logs import logger

DAWN = datetime(2030, 1, 1, tzinfo=UTC)
RECENT = 8
MOVES = {"send": 22, "reply": 8, "answer": 8, "withdraw": 3, "see": 3, "close": 9, "undo": 3, "assign": 4}
MOVES |= {"work": 8, "message": 9, "look": 4, "read": 4, "retry": 18, "wait": 4, "revoke": 1, "tell": 4}
STORIES = {"sleep": 10, "errand": 14, "machine": 5}
MOVES |= STORIES


def simulate(box, seed, operations, monkeypatch, moves=MOVES):
    """Raises Broken, or returns how often each fault happened."""
    draw = random.Random(seed)
    monkeypatch.setattr("secrets.token_hex", lambda size: draw.randbytes(size).hex())
    monkeypatch.setattr("threadbox.store.transaction.FIRST_PAUSE_SECONDS", 0)
    monkeypatch.setattr("threadbox.access.request_rate.REPORT_EVERY", 10**9)
    # So that the seed alone decides the order of storage calls.
    monkeypatch.setattr("threadbox.sockets.nudges.AT_ONCE", 1)
    # Injected faults are logged as errors, at length.
    monkeypatch.setattr(logger, "exception", lambda *_, **__: None)
    # The first person's id orders their timers among the others, so the seed must decide it too.
    box.start_anew()
    with clock.stopped_at(DAWN), PushService() as pushes, paired("whatsapp", box.person) as chat:
        pushes.now = lambda: simulation.now.timestamp()
        simulation = Simulation(box, draw, pushes.register(box.person), chat, monkeypatch)
        simulation.run(operations, moves)
    return simulation.faults.counts + Counter(operations=simulation.operations)


class Simulation:
    def __init__(self, box, draw, phone, chat, monkeypatch):
        self.box, self.draw, self.phone, self.chat, self.person = box, draw, phone, chat, box.person
        self.agents = [self.person.new_agent(name) for name in ("Ada", "Bo")]
        self.person.update_profile(default_agent_id=self.agents[0].id)
        self.assignee_id, self.waiter = self.agents[0].id, self.person.new_agent("Cy")
        self.history, self.now, self.operations, self.broken = History(), DAWN, 0, None
        self.threads, self.asked, self.closures, self.post_counts = [], [], [], Counter()
        self.in_flight, self.closing, self.numbers = [], None, itertools.count()
        box.stream_is_held, box.checks_schemas = True, False
        self.faults = Faults(box, draw, monkeypatch)
        self.faults.committed = self.note_commit
        with self.faults.off():
            self.tab = Tab(self.person, self.faults, DAWN)
            self.listening = WaitingAgent(self.person.new_agent("Ed"), self.faults, DAWN)
        self.laptops = Laptops(self)

    def run(self, operations, moves):
        while self.operations < operations:
            self.now += timedelta(seconds=self.draw.choice([0, 0, 1, 1, 30]))
            with clock.stopped_at(self.now):
                self.faults.intruder = partial(self.intrude, moves)
                self.move(moves)
                self.faults.intruder = None
                if self.broken:
                    raise self.broken
                if self.draw.random() < 0.25:
                    self.background()
                if self.faults.happens("restart", 0.002):
                    self.box.restart()
                    self.tab.socket = self.listening.socket = None
        with self.faults.off():
            self.settle()
            self.check()

    def intrude(self, moves):
        """It runs inside another call, which would report a broken promise as an error of its own."""
        try:
            self.move(moves)
        except Broken as broken:
            self.broken = broken

    def move(self, moves):
        name = self.draw.choices(list(moves), list(moves.values()))[0]
        if name in STORIES:
            self.laptops.step(name)
        else:
            getattr(self, name if self.threads else "send")()

    # Calls

    def attempt(self, write):
        self.operations += 1
        had_ended = write.result is not None
        try:
            result = write.by.call(write.operation, **write.arguments)
        except (Crash, Refused) as error:
            require(getattr(error, "code", None) != "internal_error", "No fault is an internal error", write)
            write.outcomes.add("refused" if getattr(error, "status", 500) < 500 else "unknown")
            return None
        # A retry that runs inside a batch's first call can end before that does, and is the replay all the same.
        if had_ended or (write.result and not write.result["replayed"]):
            require(result["replayed"], "A write appears at most once", write)
        write.outcomes.add("acknowledged")
        write.result = result
        return result

    def call(self, by, operation, **arguments):
        if self.draw.random() < 0.7:
            arguments["request_id"] = f"r{next(self.numbers)}"
        self.history.writes.append(write := Write(by, operation, arguments))
        return self.attempt(write)

    def body(self):
        return f"#{next(self.numbers)}#"

    def recent(self, things):
        return self.draw.choice(things[-RECENT:])

    def note_commit(self, request):
        for item in (each["Put"]["Item"] for each in request["TransactItems"] if "Put" in each):
            data = json.loads(item["data"]["S"])
            if item["kind"]["S"] == "head":
                self.post_counts[data["thread_id"]] = data.get("last_post", {}).get("seq", 0)
                self.threads.append(data["thread_id"])
            elif item["kind"]["S"] == "receipt" and "versions" in data and self.closing:
                self.decide(self.closing)

    # Moves

    def send(self):
        place = self.draw.choice([{"thread": self.draw.choice("ABC")}, {"agent_session": self.draw.choice("st")}, {}])
        if self.threads and self.draw.random() < 0.4:
            place = {"reply_to": f"{self.recent(self.threads)}.p1"}
        questions = [{"prompt": "Go on?", "options": ["Yes", "No"]}] * (self.draw.random() < 0.35)
        by = self.draw.choice(self.agents)
        if (sent := self.call(by, "send_message", body=self.body(), questions=questions, **place)) and questions:
            self.asked.append((by, sent))

    def reply(self):
        self.call(self.person, "create_post", thread_id=self.recent(self.threads), body=self.body())

    def tell(self):
        self.call(self.person, "create_post", thread_id=self.listening.sent["thread_id"], body=self.body())

    def cancelling(self, act):
        if self.asked:
            by, sent = self.recent(self.asked)
            self.history.perhaps_cancelled.add(sent["post_id"])
            if act(by, sent):
                self.history.pushes_when_cancelled.setdefault(sent["post_id"], len(self.phone.pushes))

    def answer(self):
        def act(by, sent):
            answers = [{"post_id": sent["post_id"], "choices": ["Yes"]}]
            return self.call(self.person, "create_post", thread_id=sent["thread_id"], body=self.body(), answers=answers)

        self.cancelling(act)

    def withdraw(self):
        self.cancelling(lambda by, sent: self.call(by, "close_question", post_id=sent["post_id"]))

    def see(self):
        def act(by, sent):
            with self.faults.off():
                activity_id = by.get_post(post_id=sent["post_id"])["post"]["activity_id"]
            return self.call(self.person, "mark_seen", thread_id=sent["thread_id"], activity_ids=[activity_id])

        self.cancelling(act)

    def close(self):
        thread_ids = sorted({self.recent(self.threads) for _ in range(2)})
        write = Write(self.person, "close_threads", {"thread_ids": thread_ids, "request_id": f"r{next(self.numbers)}"})
        self.history.writes.append(write)
        self.attempt_close(write)

    def decide(self, write):
        counts = {each: self.post_counts[each] for each in write.arguments["thread_ids"]}
        self.history.posts_when_decided.setdefault(write.arguments["request_id"], counts)

    def attempt_close(self, write):
        request_id = write.arguments["request_id"]
        is_old = request_id in self.history.posts_when_decided
        # What lands while a close's first call is still running is not yet resumed work, so nothing races here.
        self.faults.intruder = None
        self.closing = write
        result = self.attempt(write)
        self.closing = None
        for each in result["results"] if result else []:
            self.closures += [{"thread_id": each["thread_id"], **each["receipt"]}] if each["receipt"] else []
        with self.faults.off():
            for thread_id in write.arguments["thread_ids"] if is_old else []:
                self.history.check_close(request_id, self.person.thread({"thread_id": thread_id}))

    def undo(self):
        if self.closures:
            self.call(self.person, "undo_close", closures=[self.recent(self.closures)])

    def assign(self):
        self.call(self.person, "create_topic", body=self.body(), assignee=self.assignee_id)

    def work(self):
        claimed = self.call(self.agents[0], "claim_work", lease_seconds=self.draw.choice([20, 600]))
        if claimed and claimed["round"] and self.draw.random() < 0.9:
            self.call(self.agents[0], "finish_work", round_id=claimed["round"]["round_id"], body=self.body())

    def message(self):
        """From the chat. A provider's retry is the same webhook again."""
        webhook = self.chat.webhook_for(body := self.body())
        self.history.writes.append(write := Write(self.chat, "webhook", {"body": body}))
        for _ in range(self.draw.choice([1, 1, 2, 3])):
            self.operations += 1
            with suppress(Crash):
                if self.chat.deliver(webhook).status_code == 200:
                    write.outcomes.add("acknowledged")

    def look(self):
        self.call(self.person, "mark_looked", thread_id=self.recent(self.threads))

    def read(self):
        self.attempt(Write(self.person, "list_inbox", {"limit": 5}))
        self.attempt(
            Write(self.draw.choice(self.agents), "read_thread", {"thread_id": self.recent(self.threads), "limit": 5})
        )

    def waiting(self, agent, sent, happens, **more):
        arguments = {"thread_id": sent["thread_id"], "cursor": sent["cursor"], "timeout_seconds": 1, **more}
        with pausing_for(happens):
            waited = self.attempt(Write(agent, "wait_for_reply", arguments))
        return waited if waited and waited["reply"] else None

    def wait(self):
        """An assignee waits and the person posts. Half of these callers have gone by then."""
        with self.faults.off():
            sent, body = self.waiter.send_message(body=self.body()), self.body()
            self.person.update_thread(thread_id=sent["thread_id"], assignee=self.waiter.id)

        def post():
            if self.call(self.person, "create_post", thread_id=sent["thread_id"], body=body):
                self.history.inputs.add(body)

        waited = self.waiting(self.waiter, sent, post)
        if waited and not self.faults.happens("abandoned wait", 0.5):
            self.history.received.add(waited["reply"]["body"])
            next_wait = {"thread_id": sent["thread_id"], "cursor": waited["cursor"], "timeout_seconds": 0}
            if again := self.attempt(Write(self.waiter, "wait_for_reply", next_wait)):
                self.history.confirmed.add(waited["reply"]["body"])
                self.history.received.add(again["reply"] and again["reply"]["body"])

    def revoke(self):
        """An agent is revoked while it waits, and then the person posts."""
        with self.faults.off():
            agent, body, revoked = self.person.new_agent("Di"), self.body(), []
            sent, agent_id = agent.ask(body=self.body()), agent.id
        self.history.perhaps_cancelled.add(sent["post_id"])

        def revoke_and_post():
            if self.call(self.person, "revoke_agent", agent_id=agent_id):
                revoked.append(self.faults.happens("revocation in a wait", 1))
                self.history.asked_by_the_revoked.add(sent["post_id"])
                self.call(self.person, "create_post", thread_id=sent["thread_id"], body=body)

        waited = self.waiting(agent, sent, revoke_and_post)
        require(not (revoked and waited), "A revoked agent gets nothing", sent["post_id"])

    def retry(self):
        """Mostly of a call whose outcome is unknown, and sometimes long after."""
        keyed = [each for each in self.history.writes[-60:] if "request_id" in each.arguments]
        unknown = [each for each in keyed if each.outcomes == {"unknown"}]
        if keyed:
            write = self.draw.choice(unknown if unknown and self.draw.random() < 0.6 else keyed)
            (self.attempt_close if write.operation == "close_threads" else self.attempt)(write)

    # The stream, the queue and the schedule

    def background(self):
        journal, queue = self.box.host.journal, self.box.host.queue
        for function in ("Projector", "Dispatcher"):
            pending = journal.pending(function, 10**6)
            journal.acknowledge(list(pending))
            self.in_flight += [(function, record) for record in pending.values()]
        self.draw.shuffle(self.in_flight)
        late = [each for each in self.in_flight if self.faults.happens("delayed record", 0.2)]
        due, self.in_flight = [each for each in self.in_flight if each not in late], late
        self.in_flight += [each for each in due if self.faults.happens("doubled record", 0.1)]
        for function in ("Projector", "Dispatcher"):
            self.invoke_with(function, [record for each, record in due if each == function])
        self.draw.shuffle(queue.messages)
        for _ in range(len(queue.messages)):
            with suppress(Crash):
                queue.deliver_batch(1)
        if not self.faults.on or self.draw.random() < 0.3:
            # A run that fails is followed by the next.
            with suppress(Crash, QueryError):
                self.box.invoke("Due")
        for listener in (self.tab, self.listening):
            listener.go_on(self.now)

    def invoke_with(self, function, records):
        """As Lambda does, it delivers again everything from the first failure on."""
        try:
            failed = {
                each["itemIdentifier"] for each in self.box.invoke(function, {"Records": records})["batchItemFailures"]
            }
            again = itertools.dropwhile(lambda record: record["dynamodb"]["SequenceNumber"] not in failed, records)
        except Crash:
            again = records
        self.in_flight += [(function, record) for record in again]

    def settle(self):
        for hours in itertools.count():
            self.now += timedelta(hours=1)
            with clock.stopped_at(self.now):
                self.background()
                self.box.host.catch_up()
            pending = any(item.get("list_pk", {}).get("S", "").startswith("pending#") for item in self.box.items())
            if not (pending or self.in_flight):
                return
            require(hours < 24, "Every delivery comes to an end")

    def check(self):
        threads = list(self.person.every("list_topics"))
        posts = [post for thread in threads for post in self.person.posts(thread)]
        closed = {thread["thread_id"] for thread in threads if thread["status"] == "closed"}
        pushed = [each["data"]["post_id"] for each in self.phone.shown]
        self.history.check_writes(posts)
        with clock.stopped_at(self.now):
            self.laptops.check()
            for listener in (self.tab, self.listening):
                listener.go_on(self.now + 2 * NET)
        self.history.check_departures([post for post in posts if post["thread_id"] not in closed])
        self.history.check_pushes(pushed)
        self.history.check_nothing_is_missed(posts, pushed, self.chat.texts)
        with clock.stopped_at(self.now):
            rounds = list(iter(self.waiter.claim, None))
            self.history.check_inputs({post["body"] for round in rounds for post in round["inputs"]})
            self.box.host.catch_up()
        streamed = self.projections()
        self.box.invoke("Rebuild")
        require(self.projections() == streamed, "Projections equal their rebuild")
        self.tab.check(threads)
        self.listening.check(posts)

    def projections(self):
        kinds = {kind.KIND for kind in DERIVED}
        found = [json.loads(item["data"]["S"]) for item in self.box.items() if item["kind"]["S"] in kinds]
        # Counts that have come back to nothing are the same as none.
        return [each for each in found if each.keys() != {"of", "scope_id", "project"}]
