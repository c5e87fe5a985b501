"""Undo, Redo and Discard take away only the thread's own work, and keep that."""

import re
import sys

import pytest

from tests.fakes import acp_agent
from tests.support.actor import eventually, refused
from tests.support.project import LINES, Project, changed_lines

pytestmark = pytest.mark.slow


def test_undo_leaves_the_persons_and_other_threads_work_and_can_be_redone(laptop):
    shop = Project(laptop, **{".gitignore": "local\n"}).work()
    shop.sh("echo mine > local; echo mine > notes")
    thread = shop.thread("echo one > b.txt")
    shop.round(thread, "sed -i '1s/.*/agent/' a.txt; rm notes .gitignore; mkdir d; echo two > d/c.txt", "Break it")
    shop.thread("echo other > other.txt"), shop.sh("echo person >> a.txt")
    seen = shop.changes(thread)["revision"]

    assert "have changed since you looked" in shop.refusal("undo_round", thread)
    assert "Also changed outside this thread, and merged whole:* `a.txt`" in shop.changes(thread)["notes"][0]
    with refused("version_conflict"):
        shop.ask("undo_round", thread, revision=seen)
    assert "cannot forget it, and will be told" in shop.do("undo_round", thread)["reason"]

    assert sorted(each.name for each in shop.folder.iterdir() if each.name != ".git") == sorted(
        [".gitignore", "a.txt", "b.txt", "local", "notes", "other.txt"]
    )
    assert ((shop.folder / "a.txt").read_text(), shop.paths(thread)) == (f"{LINES}person\n", ["b.txt"])
    shop.do("redo_round", thread)
    assert shop.sh("head -1 a.txt; tail -1 a.txt; cat d/c.txt local") == "agent\nperson\ntwo\nmine\n"
    shop.do("undo_round", thread), shop.round(thread, "true")
    assert 'undid your round that began with "Break it script"' in shop.last_heard()
    assert shop.changes(thread)["can_redo"] is False


def test_an_undo_that_would_write_over_the_persons_file_does_nothing(laptop):
    shop = Project(laptop, **{"old.txt": "old\n"}).work()
    thread = shop.thread("rm old.txt; echo new > b.txt")
    shop.sh("git rm -q --cached old.txt; git commit -qm Gone; echo old.txt > .git/info/exclude; echo mine > old.txt")
    shop.refusal("undo_round", thread)

    assert "other changes in the way: `old.txt`" in shop.refusal("undo_round", thread)
    assert shop.sh("cat old.txt b.txt") == "mine\nnew\n"
    assert shop.changes(thread)["can_undo"] is True


def test_a_cancelled_round_can_be_undone(laptop, person):
    shop = Project(laptop).work("--worktree")
    thread = shop.start("rm a.txt; touch ~/begun; sleep 60")
    eventually((laptop.home / "begun").exists)

    person.cancel_work(thread_id=thread["thread_id"])
    eventually(lambda: shop.changes(thread))
    shop.do("undo_round", thread)

    assert ((shop.worktree(thread) / "a.txt").read_text(), shop.paths(thread)) == (LINES, [])


@pytest.mark.parametrize("flags", [["--worktree"], []], ids=["worktree", "shared"])
def test_discard_says_how_to_get_the_work_back_and_that_works(laptop, flags):
    shop = Project(laptop).work(*flags)
    shop.sh("echo mine > notes")
    thread = shop.thread("echo new > b.txt; echo more >> a.txt")

    said = shop.do("discard_changes", thread)["reason"]

    assert (shop.git("status", "--short"), shop.git("worktree", "list").count("\n")) == ("?? notes\n", 1)
    assert shop.changes(thread)["state"] == "discarded"
    shop.sh(re.search("`(git .*?)`", said)[1])
    assert shop.sh("tail -1 a.txt; cat b.txt") == "more\nnew\n"
    assert "notes" not in shop.git("log", "--all", "--name-only")


def test_a_worktree_that_holds_something_of_its_own_stays_and_is_listed(laptop, person):
    shop = Project(laptop, **{".gitignore": "*.db\n__pycache__/\n"}).work("--worktree")
    caches = "mkdir __pycache__; touch __pycache__/x.pyc"
    kept, gone = (
        shop.thread(f"{caches}; echo rows > results.db; echo b > b.txt"),
        shop.thread(f"{caches}; echo c > c.txt"),
    )

    assert "exists nowhere else: `results.db`" in shop.do("land_changes", kept)["reason"]
    shop.do("land_changes", gone)

    def listed():
        return [(each["thread_id"], each["holds"], each["size"] > 100) for each in person.list_worktrees()["items"]]

    eventually(lambda: listed() == [(kept["thread_id"], ["results.db"], True)])
    assert shop.round(kept, "cat results.db c.txt")["body"].split() == ["Got", "rows", "c"]
    assert shop.paths(kept) == []


def test_discard_leaves_what_the_person_has_committed_or_edited_and_nothing_staged(laptop):
    shop = Project(laptop, **{"old.txt": "old\n"}).work()
    thread = shop.thread("sed -i '1s/.*/kept/' a.txt")
    shop.sh("git commit -qam Kept; sed -i '10s/.*/mine/' a.txt")
    shop.round(thread, "echo dropped >> a.txt; git mv old.txt new.txt")

    said = shop.do("discard_changes", thread)["reason"]

    assert (changed_lines(shop.git("diff")), shop.git("status", "--short")) == (["+mine", "-line 10"], " M a.txt\n")
    shop.sh(re.search("`(git .*?)`", said)[1])
    assert shop.sh("tail -1 a.txt; cat new.txt") == "dropped\nold\n"


def test_ignored_files_that_were_moved_in_or_were_there_before_a_later_set_up_keep_a_worktree(laptop, person):
    shop = Project(laptop, **{".gitignore": "data/\nbuilt\n"}).work("--worktree")
    laptop.write("photos/only.jpg", "The only copy")
    thread = shop.thread("mv ~/photos data; echo b > b.txt")
    assert shop.do("land_changes", thread)["reason"].endswith("nowhere else: `data/only.jpg`.")
    shop.sh("echo \"setup = 'touch built'\" > .threadbox.toml"), laptop.write("script", "echo c > c.txt")

    person.reply(thread, "Again script")
    person.answer(laptop.request_in(thread), "Allow"), laptop.outcome(thread, 2)

    assert shop.do("land_changes", thread)["reason"].endswith("nowhere else: `data/only.jpg`.")


def test_a_thread_that_is_handed_back_to_an_agent_keeps_what_another_has_done_since(laptop, person):
    shop = Project(laptop).work("--worktree")
    thread = shop.thread("echo b > b.txt")
    shop.do("land_changes", thread)
    other = person.new_agent("Bo")
    laptop.work("--acp", "--worktree", "--as", "Bo", "--", sys.executable, "-P", acp_agent.__file__)

    for agent_id, script in [(other.id, "echo theirs > c.txt"), (thread["assignee"]["id"], "cat c.txt")]:
        person.update_thread(thread_id=thread["thread_id"], assignee=agent_id)
        ended = shop.round(thread, script)

    assert (ended["body"].split(), shop.paths(thread)) == (["Got", "theirs"], ["c.txt"])
