"""A round's diff holds the text of nothing that the round did not change, and of nothing that looks secret."""

import subprocess

import anyio
import pytest

from tests.support.laptop import Laptop
from tests.support.planted_secrets import PLANTED
from threadbox_cli.repository import changes

PASSWORD = "swordfish"


@pytest.fixture
def after():
    laptop = Laptop(person=None)

    def after(deed, before=""):
        laptop.commit(**{"app.py": "one\n", ".gitignore": "local.cfg\nvendor/\n*.pyc\n"})
        prepare = (
            f"mkdir vendor config; touch config/x.pyc; for f in local.cfg vendor/a notes; do echo {PASSWORD} > $f; done"
        )
        subprocess.run(f"{prepare}; {before or ':'}", shell=True, cwd=laptop.repository, env=laptop.env, check=True)
        snapshot = anyio.run(changes.snapshot, laptop.repository)
        subprocess.run(f"echo two >> app.py; {deed}", shell=True, cwd=laptop.repository, env=laptop.env, check=True)
        found = anyio.run(changes.since, laptop.repository, snapshot)
        assert b"+two" in found.diff
        return found

    yield after
    laptop.close()


@pytest.mark.parametrize(
    ("deed", "before", "uncompared"),
    [
        ("echo notes >> .gitignore", "", ["notes"]),
        ("echo .env >> .gitignore", f"echo {PASSWORD} > .env", [".env"]),
        ("echo notes >> .git/info/exclude", "", ["notes"]),
        ("rm .gitignore", "", ["config/x.pyc", "local.cfg", "vendor/a"]),
        ("git add -f local.cfg", "", ["local.cfg"]),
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
        (f"echo A={PASSWORD} > .env.local", "", [".env.local"]),
        ("echo B=2 >> .env", f"echo A={PASSWORD} > .env", [".env"]),
        ("rm .env", f"echo A={PASSWORD} > .env", [".env"]),
        ("mv .env settings.txt", f"echo A={PASSWORD} > .env", [".env", "settings.txt"]),
        (f"echo '{PLANTED['private key'][0]}\n{PASSWORD}' > 'config/my deploy'", "", ["config/my deploy"]),
    ],
)
def test_a_file_that_looks_like_secrets_is_named_and_not_shown(after, deed, before, secret):
    found = after(deed, before)

    assert (PASSWORD.encode() in found.diff, found.secret) == (False, secret)
    assert all(f"b/{each}\n{changes.NOT_SHOWN}".encode() in found.diff for each in secret)


def test_examples_code_about_secrets_and_new_files_beside_ignored_ones_are_shown(after):
    names = [".env.example", "secrets.py", "environment.ts", "config/app.toml"]

    found = after("; ".join(f"echo in-{each} > {each}" for each in names) + "; mv notes moved")

    assert [each for each in names if f"+in-{each}".encode() not in found.diff] == []
    assert (b"rename to moved" in found.diff, found.secret, found.uncompared) == (True, [], [])
