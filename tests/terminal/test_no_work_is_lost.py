"""Seeded mixes of rounds, the person's own edits and commits, errands, and kills of the worker."""

import itertools
import os
import random
import sys
import time

import pytest

from tests.support import planted_worker
from tests.support.actor import Refused, eventually
from tests.support.project import LINES, Project, changed_lines

pytestmark = pytest.mark.slow
ERRANDS = ["land_changes", "land_changes", "undo_round", "redo_round", "discard_changes"]
FILES = ["a.txt", "b.txt", "c.txt", "new.txt"]


class Day:
    def __init__(self, laptop, flags, seed, within=()):
        self.shop = Project(laptop, **{"b.txt": LINES, "c.txt": LINES, ".gitignore": "*.local\n"})
        self.flags, self.within, self.random, self.numbers = flags, within, random.Random(seed), itertools.count()
        self.shop.work(*flags, within=within)
        self.threads, self.at_home, self.elsewhere, self.landed = {}, set(), set(), []

    def line_into(self, path, who):
        word, place = f"{who}-{next(self.numbers)}-", self.random.randint(1, 20)
        return word, f"sed -i '{place}a {word}' {path}" if path in FILES[:3] else f"echo {word} >> {path}"

    def round(self, which, path):
        script = self.line_into(path, "agent")[1]
        if which in self.threads:
            self.shop.round(self.threads[which], script)
        else:
            self.threads[which] = self.shop.thread(script)

    def edit(self, which, path):
        """In the person's own folder, or with a thread's number in its worktree."""
        word, script = self.line_into(path, "person")
        place = self.shop.worktree(self.threads[which]) if self.flags and which in self.threads else None
        place = place if place and place.exists() else None
        self.shop.sh(script, place)
        (self.elsewhere if place else self.at_home).add(word)

    def commit(self):
        self.shop.sh("git commit -qam Mine --allow-empty")

    def errand(self, which, operation, kill_after=None):
        if (thread := self.threads.get(which)) is None:
            return
        shop, seen, message = self.shop, self.shop.changes(thread), f"Landing {next(self.numbers)}"
        shown, more = shop.text(seen["file_id"]), {"message": message} if operation == "land_changes" else {}
        try:
            asked = shop.ask(operation, thread, revision=seen["revision"], **more)
        except Refused:
            return
        if kill_after is not None:
            eventually(lambda: not shop.person.get_errand(errand_id=asked["errand_id"])["errand"]["can_cancel"])
            time.sleep(kill_after)
            shop.worker.kill(), shop.worker.wait()
            shop.work(*self.flags, within=self.within)
        errand = shop.ended(asked)
        assert "The worker could not" not in errand["reason"]
        has_landed = bool(more) and errand["status"] == "done" and "already" not in errand["reason"]
        assert shop.subjects().count(message) == has_landed, "It landed twice, or not as it said"
        if has_landed:
            assert changed_lines(shop.git("show", "--format=")) == changed_lines(shown), "What landed was not shown"
            self.landed.append(message)

    def check(self):
        shop = self.shop
        at_home = shop.sh("cat *.txt *.local 2>/dev/null || true")
        assert [each for each in self.at_home if each not in at_home] == [], "The person's work is gone"
        anywhere = shop.sh("cat ~/.threadbox-work/worktrees/*/* 2>/dev/null || true; git log --all --patch")
        assert [each for each in self.elsewhere if each not in anywhere] == [], "The person's work is gone"

    def play(self, moves):
        for name, *arguments in moves:
            print(name, *arguments)
            getattr(self, name)(*arguments)
            self.check()


def moves(seed, count):
    pick = random.Random(seed)
    for _ in range(count):
        which = pick.randrange(2)
        yield "round", which, pick.choice(FILES)
        for _ in range(pick.randrange(3)):
            yield pick.choice([("edit", pick.choice([None, which]), pick.choice([*FILES, "my.local"])), ("commit",)])
        for _ in range(pick.randrange(1, 3)):
            yield "errand", which, pick.choice(ERRANDS), pick.choice([None, None, pick.uniform(0, 0.1)])


@pytest.mark.parametrize("seed", range(int(os.environ.get("LANDING_SEEDS", 2))))
def test_the_persons_work_stays_and_what_lands_was_shown_and_lands_once(laptop, seed):
    day = Day(laptop, ["--worktree"] * (seed % 2), seed)

    day.play([*moves(seed, 10), ("round", 2, "last.txt"), ("errand", 2, "land_changes", 0)])

    assert day.landed


@pytest.mark.parametrize(
    ("fault", "edit", "noticed"),
    [
        ("the revision is not checked", (0, "b.txt"), "What landed was not shown"),
        ("any worktree is removed", (0, "my.local"), "work is gone"),
        ("the checkout is reset", (None, "b.txt"), "work is gone"),
    ],
)
def test_it_notices_a_planted_fault(laptop, fault, edit, noticed):
    day = Day(laptop, ["--worktree"], 0, within=[sys.executable, "-P", planted_worker.__file__, fault])

    with pytest.raises(AssertionError, match=noticed):
        day.play([("round", 0, "a.txt"), ("edit", *edit), ("errand", 0, "land_changes")])
