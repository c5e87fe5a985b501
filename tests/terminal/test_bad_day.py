"""A seeded day on which the server, the worker and the agent are paused, killed and cut off.

The seed decides the moves. What each one meets also depends on timing.
"""

import os
import random
import signal
import time
from collections import Counter
from contextlib import closing, suppress

import psutil
import pytest

from tests.support.acp_worker import asleep, command_of, ledger, running, stop, work
from tests.support.actor import Refused, eventually
from tests.support.laptop import Laptop
from tests.support.network_between import TUNNEL_404, NetworkBetween

pytestmark = pytest.mark.long

LEASE_SECONDS = 2


class Day:
    def __init__(self, seed, server, laptop, network):
        self.random, self.server, self.laptop, self.network = random.Random(seed), server, laptop, network
        self.person, self.threads = server.person, {}
        self.start_worker()

    def start_worker(self):
        self.worker = work(self.laptop, "--lease-seconds", LEASE_SECONDS, through=self.network)

    def give_a_task(self):
        name = f"T{len(self.threads)}"
        self.threads[name] = self.laptop.give(f"{name} deed")

    def attend(self, chance=0.6):
        """The person decides some of what waits, and retries what has failed."""
        for thread in self.threads.values():
            for post in self.person.posts(thread):
                if post["questions"] and post["questions"][0]["state"] == "open" and self.random.random() < chance:
                    with suppress(Refused):
                        self.person.answer(post, self.random.choice(["Allow", "Allow", "Deny"]))
            if self.person.thread(thread)["can_retry"]:
                self.person.retry_work(thread_id=thread["thread_id"])

    def a_while(self):
        time.sleep(self.random.uniform(0, 1.8 * LEASE_SECONDS))

    def sleep(self):
        with asleep(self.worker):
            self.a_while()
            self.attend()

    def go_offline(self):
        with self.network.failing(self.random.choice([b"", TUNNEL_404])):
            self.attend()
            self.a_while()

    def pause_the_server(self):
        self.server.process.send_signal(signal.SIGSTOP)
        self.a_while()
        self.server.process.send_signal(signal.SIGCONT)

    def kill_the_server(self):
        self.server.restart()

    def kill_the_worker(self):
        self.worker.kill()
        self.worker.wait()
        self.attend()
        self.start_worker()

    def stop_the_worker(self):
        stop(self.worker)
        self.start_worker()

    def kill_an_agent(self):
        for each in running(self.worker, "acp_agent")[-1:]:
            with suppress(psutil.NoSuchProcess):
                each.kill()

    def play(self):
        moves = [self.sleep, self.go_offline, self.pause_the_server, self.kill_the_server]
        moves += [self.kill_the_worker, self.stop_the_worker, self.kill_an_agent]
        for move in self.random.sample(moves * 2, 2 * len(moves)):
            self.give_a_task()
            time.sleep(self.random.uniform(0, 2))
            self.attend()
            time.sleep(self.random.choice([0, 0.02, 0.3]))
            move()

    def is_done(self):
        self.attend(chance=1)
        states = [self.person.thread(each) for each in self.threads.values()]
        return all(each["status"] == "idle" and not each["can_retry"] for each in states)


@pytest.mark.parametrize("seed", range(int(os.environ.get("WORKER_SEEDS", "1"))))
def test_nothing_runs_twice_unannounced_no_decision_is_wrongly_shown_and_no_input_is_lost(own_server, seed):
    with NetworkBetween(own_server) as network, closing(Laptop(own_server.person)) as laptop:
        day = Day(seed, own_server, laptop, network)
        day.play()
        eventually(day.is_done, 120)

        began = Counter(ledger(laptop, "began"))
        got = {"Allow": ledger(laptop, "allow_once"), "Deny": ledger(laptop, "reject_once")}
        decided = {}
        for name, thread in day.threads.items():
            posts = day.person.posts(thread)
            failures = [each["outcome"]["failed"] for each in posts if each["outcome"]]
            announced = sum(failures) + sum(each["author"]["kind"] == "system" for each in posts)
            given_up = sum(f"Work stopped: {name} deed" == each["title"] for each in day.person.rows())
            assert (failures.count(False), 1 <= began[name] <= 1 + announced + given_up) == (1, True), name
            decided |= {command_of(each): each["questions"][0] for each in posts if each["questions"]}
        for choice, commands in got.items():
            assert all(decided[each]["chosen"] == [choice] for each in commands)
        received = {command: each["chosen"][0] for command, each in decided.items() if each["received"]}
        assert [command for command, choice in received.items() if command not in got[choice]] == []
        assert (len(received) > len(day.threads) / 2, max(began.values()) > 1) == (True, True)
