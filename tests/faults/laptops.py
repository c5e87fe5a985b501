"""What happens on a person's machines: logins, sleep and errands. Each story is a generator, and a move is one step."""

from collections import defaultdict
from contextlib import suppress

from tests.faults.history import Write, require
from tests.support.actor import Actor, Refused
from tests.support.box import Crash
from tests.support.changes import with_changes
from tests.support.machines import begin_login, collect


class Laptops:
    def __init__(self, simulation):
        self.simulation, self.person = simulation, simulation.person
        self.draw, self.faults = simulation.draw, simulation.faults
        with self.faults.off():
            self.worker = self.person.new_agent("Flo")
            self.worker_id = self.worker.id
        self.stories = defaultdict(list)
        self.asked, self.cancelled, self.carried_out = set(), set(), set()

    def step(self, kind):
        stories = self.stories[kind]
        if not stories:
            stories += getattr(self, kind)()
        # A step can run inside another story's call, which is how the two race.
        if resting := [each for each in stories if not each.gi_running]:
            story = self.draw.choice(resting)
            if next(story, "ended") == "ended":
                stories.remove(story)

    def insist(self, by, operation, **arguments):
        """As a worker does, it repeats a call until it knows the outcome. None stands for a refusal."""
        write = Write(by, operation, arguments | {"request_id": f"r{next(self.simulation.numbers)}"})
        if "body" in arguments:
            self.simulation.history.writes.append(write)
        while not (result := self.simulation.attempt(write)) and "refused" not in write.outcomes:
            yield
        return result

    # Sleep

    def sleep(self):
        return [self._sleeping_in_a_round()]

    def _sleeping_in_a_round(self):
        task, happens = self.simulation.body(), self.draw.choice(["nothing", "nothing", "cancel", "takeover"])
        made = yield from self.insist(self.person, "create_topic", body=task, assignee=self.worker_id)
        thread = {"thread_id": made["thread"]["thread_id"]}

        def claim():
            return (yield from self.insist(self.worker, "claim_work", lease_seconds=1, **thread))["round"]

        def finish(round):
            return self.insist(self.worker, "finish_work", round_id=round["round_id"], body=self.simulation.body())

        first, second = (yield from claim()), None
        asleep_at = self.simulation.now
        while self.simulation.now == asleep_at:
            yield
        if self.faults.happens("sleep past a lease", 0.7):
            with self.faults.off():
                self.simulation.box.invoke("Due")
        if happens == "cancel":
            yield from self.insist(self.person, "cancel_work", **thread)
        elif happens == "takeover":
            second = yield from claim()
        yield
        is_over, finished = happens == "cancel" or second, (yield from finish(first))
        require(finished or is_over, "A round outlives sleep", thread)
        require(not (finished and is_over), "A round that was cancelled or taken over cannot finish", thread)
        if second:
            with self.faults.off():
                says_so = any("started again" in post["body"] for post in self.person.posts(thread))
            require(says_so, "Nothing runs twice unannounced", thread)
            require((yield from finish(second)), "A round outlives sleep", thread)
        yield
        later = (yield from claim()) or {"inputs": []}
        require(task not in [post["body"] for post in later["inputs"]], "Ended work is never run again", thread)

    # Errands

    def errand(self):
        with self.faults.off():
            thread = with_changes(self.person, self.worker, self.simulation.body(), revision="0")
        outdated = set()
        return [story(thread["thread_id"], outdated) for story in (self._landing, self._keeping_the_files)]

    def _landing(self, thread_id, outdated):
        for _ in range(2):
            with self.faults.off():
                seen = self.person.get_changes(thread_id=thread_id)["changes"]["revision"]
            yield
            is_outdated = seen in outdated
            if asked := (yield from self.insist(self.person, "land_changes", thread_id=thread_id, revision=seen)):
                # A second tap gets the first one's errand, which its worker refuses if the files have changed.
                is_new = (errand_id := asked["errand"]["errand_id"]) not in self.asked
                require(not (is_new and is_outdated), "Only the latest revision can be landed", thread_id)
                self.asked.add(errand_id)
                yield
                called_off = self.draw.random() < 0.6 and (
                    yield from self.insist(self.person, "cancel_errand", errand_id=errand_id)
                )
                if called_off and called_off["errand"]["status"] == "failed":
                    self.cancelled.add(errand_id)

    def _keeping_the_files(self, thread_id, outdated):
        for number in range(4):
            if self.draw.random() < 0.3:
                changes = {"revision": str(number + 1), "file_count": 1}
                yield from self.insist(
                    self.worker, "report_changes", thread_id=thread_id, keeper="laptop", changes=changes
                )
                outdated.update(map(str, range(number + 1)))
            with self.faults.off():
                offered = self._offered(thread_id)
            yield
            for errand_id in offered:
                if (yield from self.insist(self.worker, "hold_errand", errand_id=errand_id, commit=True)):
                    self.carried_out.add(errand_id)
                    self.faults.happens("errand", 1)
                    yield
                    yield from self.insist(self.worker, "finish_errand", errand_id=errand_id)

    def _offered(self, thread_id=None):
        work = self.worker.every("list_work", limit=100)
        return [
            each["errand"]["errand_id"] for each in work if each["errand"] and thread_id in (None, each["thread_id"])
        ]

    def check(self):
        require(not (both := self.cancelled & self.carried_out), "A cancelled errand is not carried out", both)
        errands = [self.person.get_errand(errand_id=each)["errand"] for each in self.asked]
        pending = {each["errand_id"] for each in errands if each["status"] in ("queued", "running")}
        require(not (lost := pending - set(self._offered())), "An errand is offered until it ends", lost)

    # Machines

    def machine(self):
        place, name = self.person.place, f"Machine {next(self.simulation.numbers)}"
        with self.faults.off():
            self.person.allow_machine(code=(code := begin_login(place, name)))
        tokens = []
        while len(tokens) < 2:
            self.simulation.operations += 1
            with suppress(Crash):
                tokens += filter(None, [collect(place, code).json().get("token")])
        require(tokens[0] == tokens[1], "A login makes one credential", name)
        callers = [Actor(place, tokens[0])]
        making = self._making_agents(callers)
        return [making, self._revoking(name, code, callers, making)]

    def _making_agents(self, callers):
        for _ in range(3):
            made = yield from self.insist(callers[0], "create_agent", name=f"Gil {next(self.simulation.numbers)}")
            callers += [Actor(self.person.place, made["token"])] if made and made["token"] else []
            yield

    def _revoking(self, name, code, callers, making):
        with self.faults.off():
            [token_id] = [each["token_id"] for each in self.person.every("list_tokens") if each["label"] == name]
        yield
        yield from self.insist(self.person, "revoke_token", token_id=token_id)
        self.faults.happens("revoked machine", 1)
        while making.gi_frame:
            yield
        with self.faults.off():
            collect(self.person.place, code)
            require(not any(map(_can_call, callers)), "A revoked machine and its agents can do nothing", name)


def _can_call(caller):
    with suppress(Refused):
        return bool(caller.get_profile())
    return False
