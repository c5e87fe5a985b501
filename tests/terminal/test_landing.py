"""Merging, pull requests and the checks, by a real worker in a real repository."""

import json
import signal

import pytest

from tests.fakes import gh
from tests.support.acp_worker import running, stop
from tests.support.actor import eventually, refused
from tests.support.project import LINES, Project, changed_lines
from tests.support.times import shortened
from threadbox_cli.repository.pull_requests import link_to_open

slow = pytest.mark.slow
FIRST_LINE = "sed -i '1s/.*/{}/' a.txt"


@slow
def test_a_merge_is_one_signed_commit_on_a_base_that_has_moved_and_a_reply_goes_on_from_it(laptop, person):
    shop = Project(laptop, **{"mine.txt": "mine\n"})
    signer = laptop.write(
        "signer", "#!/bin/sh\ncat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo SIGNED\n"
    )
    signer.chmod(0o755)
    shop.hook("pre-commit", f"git diff --cached --name-only > {laptop.home}/checked; echo $THREADBOX_TOKEN > ~/token")
    shop.hook("commit-msg", 'printf "\\nTicket: 7\\n" >> "$1"')
    own_commit = "echo new > b.txt; git add .; git commit -qnm Step"
    thread = shop.work("--worktree").thread(f"{own_commit}; {FIRST_LINE.format('first')}")
    eventually(lambda: person.row(thread)["to_review"] == {"files": 2, "added": 2, "removed": 1})
    shop.sh("echo last >> a.txt; git commit -qnam Moved; echo edit >> mine.txt; echo staged > s.txt; git add s.txt")
    shop.sh(f"git config commit.gpgsign true; git config gpg.program {signer}")
    seen = shop.changes(thread)

    shop.do("land_changes", thread, message="Paint it\r\n\r\n# Red", request_id="once")

    assert shop.subjects() == ["Paint it", "Moved", "Begin"]
    assert changed_lines(shop.git("show", "--format=")) == changed_lines(shop.text(seen["file_id"]))
    commit = shop.git("cat-file", "commit", "HEAD")
    assert all(each in commit for each in ("author Robin <", "gpgsig SIGNED", "Paint it\n\n# Red\n\nTicket: 7\n"))
    assert (laptop.home / "checked").read_text().split() == ["a.txt", "b.txt"]
    assert person.token not in (laptop.home / "token").read_text()
    assert shop.git("status", "--short") == " M mine.txt\nA  s.txt\n"
    assert (shop.changes(thread)["state"], shop.worktree(thread).exists()) == ("landed", False)
    assert (shop.git("branch", "--list", "threadbox/*"), "Step" in shop.subjects("--all")) == ("", True)
    shop.do("land_changes", thread, message="Paint it\r\n\r\n# Red", request_id="once", revision=seen["revision"])
    with refused("version_conflict"):
        shop.ask("land_changes", thread)

    assert shop.round(thread, "tail -1 a.txt; echo more > c.txt")["body"].startswith("Got last")
    assert (shop.paths(thread), shop.changes(thread)["state"]) == (["c.txt"], "open")
    assert "merged your changes" in shop.last_heard()


@slow
def test_whatever_is_in_the_way_changes_nothing_and_is_named(laptop):
    shop = Project(laptop).work("--worktree")
    thread = shop.thread(f"{FIRST_LINE.format('agent')}; echo agent > new.txt")

    def refusal():
        state = "git rev-parse HEAD; git status --short --ignored; cat *.txt"
        before = shop.sh(state), shop.sh(state, shop.worktree(thread))
        reason = shop.refusal("land_changes", thread)
        assert (shop.sh(state), shop.sh(state, shop.worktree(thread))) == before
        return reason

    shop.sh("git config merge.autostash true; echo mine >> a.txt")
    assert "uncommitted work in `a.txt`" in refusal()
    shop.sh("git checkout -q a.txt; echo mine > new.txt; echo new.txt >> .git/info/exclude")
    assert "have changed since you looked" in refusal()
    shop.sh(": > .git/info/exclude; echo new.txt > .gitignore")
    shop.round(thread, "true")
    assert "uncommitted work in `new.txt`" in refusal()
    shop.sh("rm new.txt .gitignore"), shop.hook("pre-commit", "echo Lint failed; exit 1")
    assert refusal() == "Not merged. Your pre-commit hook refused.\n\n    Lint failed"
    shop.sh(f"rm .git/hooks/pre-commit; {FIRST_LINE.format('person')}; git commit -qam Mine")
    assert "conflict with the base: `a.txt`" in refusal()
    assert shop.changes(thread)["last_errand"]["conflicts"] == ["a.txt"]

    resolve = f"git add .; git commit -qm Work; git merge main; git checkout main a.txt; {FIRST_LINE.format('both')}"
    shop.round(thread, resolve)
    assert "resolved conflicts with others' commits, in `a.txt`" in shop.refusal("undo_round", thread)
    shop.do("land_changes", thread)
    assert (shop.subjects(), shop.sh("head -1 a.txt")) == (["Change it script", "Mine", "Begin"], "both\n")


@slow
def test_a_land_that_waited_for_its_machine_is_checked_again_and_can_be_cancelled(laptop, person):
    shop = Project(laptop).work("--worktree")
    thread = shop.thread("echo new > b.txt")
    stop(shop.worker)

    cancelled = person.cancel_errand(errand_id=shop.ask("discard_changes", thread)["errand_id"])["errand"]
    waiting = shop.ask("land_changes", thread)
    assert (shop.changes(thread)["worker_online"], waiting["status"]) == (False, "queued")
    shop.sh("echo unseen >> b.txt", shop.worktree(thread))
    shop.work("--worktree")

    assert (cancelled["status"], "have changed since you looked" in shop.ended(waiting)["reason"]) == ("failed", True)
    assert (shop.subjects(), shop.changes(thread)["added"]) == (["Begin"], 2)


@slow
@pytest.mark.parametrize("hook", ["pre-commit", "post-merge"])
def test_a_worker_that_is_killed_before_or_after_the_branch_moves_lands_once(laptop, hook):
    shop = Project(laptop).work("--worktree")
    thread = shop.thread("echo new > b.txt")
    shop.hook(hook, f"rm $0; kill -9 {shop.worker.pid}")

    errand = shop.ask("land_changes", thread, message="Once")
    assert shop.worker.wait(30) == -signal.SIGKILL
    shop.work("--worktree")

    assert (shop.ended(errand)["reason"][:18], shop.subjects()) == ("Merged into `main`", ["Once", "Begin"])
    assert not shop.worktree(thread).exists()


@slow
def test_without_a_worktree_only_the_threads_own_files_are_committed(laptop):
    shop = Project(laptop, **{"mine.txt": "mine\n"}).work()
    shop.sh("echo edit >> mine.txt; echo staged > s.txt; git add s.txt; echo note > untracked")
    thread, other = shop.thread("echo new > b.txt; rm a.txt; echo A=1 > .env.local"), shop.thread("echo other > c.txt")

    # As hook runners do: it puts unstaged edits aside, and here it is stopped before it can bring them back.
    shop.hook("pre-commit", "rm $0; git diff --quiet || git checkout -- .; exit 1")
    assert "hook refused" in shop.refusal("land_changes", thread)
    shop.sh("touch .git/index.lock")
    assert ("Not merged" in shop.refusal("land_changes", thread), shop.subjects()) == (True, ["Begin"])
    shop.sh("rm .git/index.lock")

    shop.do("land_changes", thread, message="Only mine")
    assert shop.git("show", "--name-status", "--format=%s").split() == ["Only", "mine", "D", "a.txt", "A", "b.txt"]
    assert shop.git("status", "--short") == " M mine.txt\nA  s.txt\n?? .env.local\n?? c.txt\n?? untracked\n"
    assert "secrets in it:* `.env.local`" in shop.changes(thread)["notes"][0]
    shop.do("land_changes", other)


@slow
def test_a_pull_request_holds_only_what_was_reviewed_and_is_followed_until_it_is_merged(laptop, person):
    shop, kept = Project(laptop), gh.install(laptop)
    laptop.env |= shortened(upkeep=0.3)
    in_remote = ("--git-dir", remote := shop.with_remote())
    shop.sh("echo private > unpushed.txt; git add .; git commit -qm Unpushed")
    leaks = "echo oops > leak; git add .; git commit -qm Leak; git rm -q leak"
    thread = shop.work("--worktree").thread(f"{leaks}; echo new > b.txt")
    branch = shop.changes(thread)["branch"]

    opened = shop.do("land_changes", thread, how="pull_request", message="Add b\n\nBecause.")
    assert opened["reason"] == "Opened the pull request: https://github.com/example/shop/pull/1"
    pull = json.loads(kept.read_text())[branch]
    assert (pull["title"], pull["body"], pull["baseRefName"]) == ("Add b", "Because.", "main")

    def on_the_site(**news):
        laptop.write("next.json", {branch: pull | news}).replace(kept)

    on_the_site(statusCheckRollup=[{"status": "COMPLETED", "conclusion": "FAILURE"}, {"state": "SUCCESS"}])
    eventually(lambda: shop.changes(thread)["pull_request"]["checks"] == "failed")
    theirs = f"git clone -qb {branch} {remote} ../theirs; cd ../theirs"
    shop.sh(f"{theirs}; echo fix > theirs.txt; git add .; git commit -qm Theirs; git push -q")
    shop.round(thread, "echo more >> b.txt")
    assert shop.changes(thread)["pull_request"]["is_current"] is False
    assert shop.do("land_changes", thread, how="pull_request", message="More")["reason"].startswith("Updated")

    assert shop.subjects("--all", *in_remote) == ["More", "Theirs", "Add b", "Begin"]
    assert shop.git(*in_remote, "ls-tree", "--name-only", branch).split() == ["a.txt", "b.txt", "theirs.txt"]
    shop.git(*in_remote, "branch", "--force", "main", branch), on_the_site(state="MERGED")
    eventually(lambda: shop.changes(thread)["state"] == "landed")
    assert (person.posts(thread)[-1]["body"], shop.worktree(thread).exists()) == ("The pull request was merged.", False)
    assert shop.round(thread, "cat theirs.txt; echo again > c.txt")["body"].startswith("Got fix")
    shop.git(*in_remote, "branch", "--delete", branch)
    assert shop.do("land_changes", thread, how="pull_request")["reason"].endswith("/pull/2")
    assert shop.paths(thread) == ["c.txt"]


@slow
def test_without_gh_the_branch_is_pushed_and_the_link_is_given(laptop):
    shop = Project(laptop)
    remote, address = shop.with_remote(), "https://me:password@github.com/example/shop.git"
    shop.sh(f"git remote set-url origin {address}; git config url.{remote}.insteadOf {address}")
    thread = shop.work().thread("echo new > b.txt")

    shop.do("land_changes", thread, how="pull_request")

    pull = shop.changes(thread)["pull_request"]
    assert pull["url"] == f"https://github.com/example/shop/compare/main...{pull['branch']}?expand=1"
    assert shop.git("--git-dir", remote, "show", f"{pull['branch']}:b.txt") == "new\n"
    assert (shop.subjects(), (shop.folder / "a.txt").read_text()) == (["Begin"], LINES)


@pytest.mark.parametrize(
    ("remote", "link"),
    [
        ("git@github.com:me/shop.git", "https://github.com/me/shop/compare/main...fix?expand=1"),
        ("ssh://git@code.example:2222/me/shop", "https://code.example/me/shop/compare/main...fix?expand=1"),
        (
            "https://gitlab.com/a/b/shop.git/",
            "https://gitlab.com/a/b/shop/-/merge_requests/new"
            "?merge_request%5Bsource_branch%5D=fix&merge_request%5Btarget_branch%5D=main",
        ),
        ("/srv/git/shop.git", None),
        ("file:///srv/git/shop.git", None),
    ],
)
def test_the_link_that_opens_a_pull_request(remote, link):
    assert link_to_open(remote, "main", "fix") == link


@slow
def test_the_checks_are_the_persons_own_and_run_beside_no_round(laptop, person):
    shop = Project(laptop).work("--worktree")
    thread = shop.thread("echo bad > b.txt; echo \"check = 'true'\" > .threadbox.toml")
    assert "Put `check =" in shop.refusal("run_checks", thread)
    (shop.folder / ".threadbox.toml").write_text(
        "check = 'cat b.txt; while [ -e slow ]; do sleep 1; done; grep -q good b.txt'"
    )

    for choice, status in [("Deny", "failed"), ("Allow", "done")]:
        errand = shop.ask("run_checks", thread)
        person.answer(laptop.request_in(thread), choice)
        assert shop.ended(errand)["status"] == status
    changes = shop.changes(thread)
    assert (changes["check"]["passed"], changes["check"]["output"]) == (False, "bad")
    assert (changes["check"]["revision"], person.thread(thread)["status"]) == (changes["revision"], "idle")

    gate = laptop.home / "gate"
    laptop.write("script", f"while [ ! -e {gate} ]; do sleep 0.1; done; echo good > b.txt")
    person.reply(thread, "Fix script")
    eventually(lambda: person.thread(thread)["status"] == "running")
    errand = shop.ask("run_checks", thread)
    shop.do("fetch_file", thread, path="b.txt"), gate.touch()
    assert shop.ended(errand)["reason"] == "The checks passed."

    shop.round(thread, "touch slow")
    errand = shop.ask("run_checks", thread)
    eventually(lambda: running(shop.worker, "grep -q good"))
    person.cancel_errand(errand_id=errand["errand_id"])
    eventually(lambda: not running(shop.worker, "grep -q good"))
