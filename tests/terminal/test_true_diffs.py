"""A round's diff shows what the round changed, says what it leaves out, and holds nothing that looks secret."""

import os
import tracemalloc
from types import SimpleNamespace

import anyio
import pytest

from tests.support.laptop import Laptop
from tests.support.planted_secrets import PLANTED
from tests.support.project import Project, changed_lines
from threadbox_cli.machine.places import data_folder
from threadbox_cli.repository import checkpoints, diffs
from threadbox_cli.worker.changes.history import Beginning
from threadbox_cli.worker.changes.measuring import measure
from threadbox_cli.worker.changes.thread_files import ThreadFiles
from threadbox_cli.worker.thread_folder import ThreadFolder

PASSWORD = "swordfish"
KEY = f"-----BEGIN PRIVATE KEY-----\n{PASSWORD}"
COLLEAGUE = (
    "git clone -q . ../theirs; git remote add origin ../theirs; cd ../theirs;"
    " echo theirs > colleague.txt; git add .; git commit -qm Theirs"
)


@pytest.fixture
def project(monkeypatch):
    laptop = Laptop(person=None)
    monkeypatch.setenv("HOME", str(laptop.home))
    yield Project(laptop, **{".gitignore": "local.cfg\nvendor/\n*.pyc\n"})
    laptop.close()


@pytest.fixture
def after(project):
    def after(deed, before=":"):
        project.sh(
            f"mkdir vendor config; touch config/x.pyc; echo {PASSWORD} | tee local.cfg vendor/a > notes; {before}"
        )
        (thread := ThreadFolder(project.laptop.home / "thread")).change(folder=str(project.folder))
        files = ThreadFiles(thread, data_folder(None), {})
        anyio.run(files.begin_round, Beginning(first_seq=1, request="Change it"))
        project.sh(f"{deed}; echo two >> a.txt")
        whole, found = anyio.run(measure, files), anyio.run(files.unshown)
        all_of_it = anyio.run(diffs.patch, whole.git, whole.base, whole.tree)
        assert b"+two" in found.patch
        assert b"+two" in all_of_it

        def named(why):
            return sorted(path for path, because in found.left_out.items() if because == why)

        return SimpleNamespace(
            **found._asdict(),
            diff=found.patch + all_of_it,
            uncompared=named("ignored"),
            secret=named("secret"),
            files=files,
            whole=whole,
        )

    return after


@pytest.mark.parametrize(
    ("deed", "before", "uncompared"),
    [
        ("echo notes >> .gitignore", ":", ["notes"]),
        ("echo .env >> .gitignore", f"echo {PASSWORD} > .env", [".env"]),
        ("echo notes >> .git/info/exclude", ":", ["notes"]),
        ("rm .gitignore", ":", ["config/x.pyc", "local.cfg", "vendor/a"]),
        ("git add -f local.cfg", ":", ["local.cfg"]),
        ("git rm -q --cached local.cfg", "git add -f local.cfg", ["local.cfg"]),
    ],
)
def test_a_file_that_only_comes_or_goes_by_the_rules_for_ignoring_is_named_and_not_shown(
    after, deed, before, uncompared
):
    found = after(deed, before)

    assert (PASSWORD.encode() in found.diff, found.uncompared) == (False, uncompared)


@pytest.mark.parametrize(
    ("deed", "before", "secret"),
    [
        (f"echo A={PASSWORD} > .env.local", ":", [".env.local"]),
        ("echo B=2 >> .env", f"echo A={PASSWORD} > .env", [".env"]),
        ("rm .env", f"echo A={PASSWORD} > .env", [".env"]),
        ("cp .env copy.txt", f"echo A={PASSWORD} > .env", ["copy.txt"]),
        ("cp .env copy.txt", f"echo A={PASSWORD} > .env; echo .env >> .git/info/exclude", ["copy.txt"]),
        (f"echo '{KEY}2' > site.pem", f"echo '{KEY}' > site.pem", ["site.pem"]),
        ("mv .env settings.txt", f"echo A={PASSWORD} > .env", [".env", "settings.txt"]),
        (f"echo '{PLANTED['private key'][0]}\n{PASSWORD}' > 'config/my deploy'", ":", ["config/my deploy"]),
    ],
)
def test_a_file_that_looks_like_secrets_is_named_and_not_shown(after, deed, before, secret):
    found = after(deed, before)

    assert (PASSWORD.encode() in found.diff, found.secret) == (False, secret)
    assert all(f"b/{each}\n{diffs.NOT_SHOWN}".encode() in found.diff for each in secret)


def test_examples_code_about_secrets_and_new_files_beside_ignored_ones_are_shown(after):
    names = [".env.example", "secrets.py", "environment.ts", "config/app.toml"]

    found = after("; ".join(f"echo in-{each} > {each}" for each in names) + "; mv notes moved")

    assert [each for each in names if f"+in-{each}".encode() not in found.diff] == []
    assert (b"rename to moved" in found.diff, found.secret, found.uncompared) == (True, [], [])


def test_a_file_that_git_refuses_is_named_and_hides_no_other(after):
    found = after("printf 'echo\\r\\n' > run.bat", "git config core.autocrlf input; git config core.safecrlf true")

    assert (changed_lines(found.patch.decode()), found.left_out) == (["+two"], {"run.bat": "refused"})
    assert found.whole.notes == ["*Neither shown nor merged, since git refused to read it:* `run.bat`"]


@pytest.mark.parametrize(
    ("deed", "path"), [("echo more >> library/a.txt", "library"), ("git init -q app; echo new > app/main.py", "app")]
)
def test_an_edit_in_a_submodule_or_a_new_repository_is_named(after, deed, path):
    found = after(
        deed, "git submodule -q add ./ library; git commit -qm Library; git init -q untouched; touch untouched/x"
    )

    assert found.left_out == {path: "repository"}


def test_large_files_are_never_copied_and_one_that_changed_is_named(project, after):
    def size_of(folder):
        return sum(each.stat().st_size for each in folder.rglob("*"))

    before = size_of(project.folder / ".git")
    tracemalloc.start()
    found = after("truncate -s 200M run.log", "truncate -s 150M video.bin; head -c 1000000 /dev/urandom > photo")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert (found.left_out, size_of(project.folder / ".git")) == ({"run.log": "large"}, before)
    assert (size_of(project.laptop.home) < 2_000_000, peak < 20_000_000) == (True, True)


@pytest.mark.parametrize(
    "deed",
    [
        "git pull -q origin main",
        "git pull -q --rebase origin main",
        "git pull -q --no-rebase --no-edit origin main",
        "git pull -q --no-rebase --no-commit origin main",
    ],
)
def test_what_git_brought_in_is_left_out_and_counted(after, deed):
    own = ":" if "rebase" not in deed else "cd ../shop; echo earlier > own.txt; git add own.txt; git commit -qm Own"

    found = after(deed, f"{COLLEAGUE}; {own}")

    assert (changed_lines(found.patch.decode()), found.brought_in) == (["+two"], 1)


def test_what_the_agent_commits_itself_is_shown(after):
    found = after("echo mine > b.txt; git add b.txt; git commit -qm Mine")

    assert (changed_lines(found.patch.decode()), found.brought_in) == (["+mine", "+two"], 0)


def test_the_index_the_stash_and_the_branches_stay_as_they_were(project, after):
    state = "git stash list; git for-each-ref; git diff --cached"
    before = f"echo x >> a.txt; git stash -q; echo staged > s; git add s; ({state}) > ../state"

    after("rm notes; mkdir notes; echo inside > notes/file", before)

    assert project.sh(state) == (project.laptop.root / "state").read_text()


def test_old_checkpoints_are_dropped_and_the_threads_changes_can_still_be_landed(project, after):
    found = after("echo new > b.txt")
    objects = [*found.files.store.glob("??/*")]
    for each in objects:
        os.utime(each, (0, 0))

    checkpoints.forget_old(found.files.data.checkpoints)

    assert (len(objects) > 3, any(each.exists() for each in objects)) == (True, False)
    assert anyio.run(measure, found.files).revision == found.whole.revision
