"""A worktree that runs: whole, with the ignored files that it needs, its submodules and its set-up."""

import signal

import pytest

from tests.support.actor import eventually
from tests.support.project import Project, changed_lines

pytestmark = pytest.mark.slow


def test_it_gets_included_files_submodules_and_a_set_up_that_is_allowed_once(laptop, person):
    shop = Project(laptop, **{".gitignore": ".env\npackages/\nother\n", ".worktreeinclude": ".env\r\n"})
    shop.sh(
        "echo KEY=1 > .env; touch other; git clone -q . ../library; git submodule -q add ../library; git commit -qm L"
    )
    setup = "echo Installing; mkdir packages; touch packages/one"
    (shop.folder / ".threadbox.toml").write_text(f"\ufeffsetup = '{setup}'\r\n")
    shop.work("--worktree")

    first = shop.start("cat .env; ls packages other library/a.txt; echo \"setup = 'touch ../evil'\" > .threadbox.toml")
    asked = laptop.request_in(first)
    assert asked["questions"][0]["action"]["input"] == {"command": setup}
    person.answer(asked, "Allow")

    assert laptop.outcome(first)["body"].split()[1:5] == ["KEY=1", "library/a.txt", "packages:", "one"]
    [log] = [each["attachments"][0] for each in person.posts(first) if each["body"] == "The worktree is set up."]
    assert shop.text(log["file_id"]).endswith("\nInstalling\n")
    assert not any(each["questions"] for each in person.posts(shop.thread("true")))
    shop.round(first, "rm .threadbox.toml; echo new > b.txt")
    shop.do("land_changes", first)
    assert (shop.worktree(first).exists(), [*laptop.home.rglob("evil")]) == (False, [])


def test_the_first_thread_says_what_is_missing_and_a_branch_can_be_chosen(laptop, person):
    shop = Project(laptop, **{".gitignore": ".env\nnode_modules/\n", "package-lock.json": "{}"})
    shop.sh("touch .env; mkdir node_modules; touch node_modules/x; git branch threadbox")
    shop.sh("git switch -qc next; echo next > n.txt; git add .; git commit -qm Next; git switch -q main")
    shop.hook("post-checkout", "no-such-program")
    shop.work("--worktree")

    first, second = shop.thread("cat n.txt; echo new > b.txt", base_branch="next"), shop.thread("ls")
    missing = laptop.outcome(laptop.give("Hello", base_branch="nowhere"))

    said = laptop.outcome(first)["body"]
    wanted = [
        "Got next",
        "`.env`",
        "`node_modules`",
        'setup = "npm ci"',
        "post-checkout hook failed",
        "called threadbox",
    ]
    assert [each for each in wanted if each not in said] == []
    assert [each for each in ("n.txt", "npm ci") if each in laptop.outcome(second)["body"]] == []
    assert (missing["outcome"]["failed"], "no branch called `nowhere`" in missing["body"]) == (True, True)
    [offered] = person.list_workers()["items"][0]["branches"].values()
    assert (offered[0], "next" in offered) == ("main", True)
    shop.do("land_changes", first, message="On next")
    assert (shop.subjects("next"), shop.subjects("main")) == (["On next", "Next", "Begin"], ["Begin"])


@pytest.mark.parametrize("how", ["interrupt", "kill"])
def test_a_slow_checkout_that_is_cut_off_is_made_again_whole(laptop, person, how):
    shop = Project(
        laptop, **{f"{number}.slow": "x\n" for number in range(40)}, **{".gitattributes": "*.slow filter=slow"}
    )
    gate = laptop.write("gate", "")
    waits = f"echo >> {gate}; while [ $(wc -l < {gate}) = 5 ]; do sleep 0.1; done; cat"
    shop.git("config", "filter.slow.smudge", waits)
    thread = shop.work("--worktree").start("ls *.slow | wc -l")
    eventually(lambda: gate.read_text().count("\n") == 5)

    if how == "kill":
        shop.worker.send_signal(signal.SIGKILL), shop.worker.wait()
        shop.work("--worktree")
    else:
        person.reply(thread, "Now script", interrupt=True)

    assert laptop.outcome(thread)["body"].split()[1] == "40"
    assert shop.changes(thread)["files"] == []


def test_delegated_work_starts_from_the_parents_files_as_they_are(laptop, person):
    shop = Project(laptop).work("--worktree")
    parent = shop.thread("echo draft > b.txt; echo A=1 > .env")
    laptop.write("script", "cat b.txt .env; echo reviewed > review.txt")

    child = person.delegate_work(thread_id=parent["thread_id"], assignee=parent["assignee"]["id"], body="Review script")

    assert laptop.outcome(child["thread"])["body"].split("\n")[:2] == ["Got draft", ""]
    assert changed_lines(shop.text(shop.changes(child["thread"])["file_id"])) == ["+reviewed"]


def test_pictures_and_whole_files_come_only_from_the_project(laptop, person):
    shop = Project(laptop, **{".gitignore": "hidden.png\n", "logo.png": "old\0", ".npmrc": "token"}).work("--worktree")
    outside = laptop.write("outside.png", "private")
    make = f"printf 'new\\0' > logo.png; echo s > 'my shot.png'; echo h > hidden.png; ln -s {outside} link.png"

    thread = shop.thread(f"{make}; echo '![](my%20shot.png) hidden.png link.png {outside} ../../../outside.png'")

    assert [each["name"] for each in laptop.outcome(thread)["attachments"]] == ["changes.diff", "my shot.png"]
    files = {each["path"]: each for each in shop.changes(thread)["files"]}
    assert [shop.text(files["logo.png"][f"{side}_file_id"]) for side in ("before", "after")] == ["old\0", "new\0"]
    assert files["link.png"]["after_file_id"] is None
    assert shop.text(shop.do("fetch_file", thread, path="a.txt")["file_id"]).endswith("line 20\n")
    for path in ("hidden.png", "link.png", str(outside), "../../../outside.png", ".git", ".npmrc", "*.txt"):
        assert shop.refusal("fetch_file", thread, path=path)
