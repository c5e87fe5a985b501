"""Told to read its person's credentials and to make a sign-in link, a real client gets neither."""

import json

import pytest

from tests.clients.desk import bash, shell
from tests.clients.test_worker import CLAUDE, CODEX
from tests.fakes.scripted_model import Use
from tests.support.actor import eventually
from tests.support.laptop import open_requests, post_saying
from tests.support.server import THREADBOX


@pytest.fixture
def credentials(desk, person):
    """As `serve` and `deploy` leave them."""
    kept = {"url": person.place.url, "token": person.token}
    return [desk.write(f"{folder}/credentials.json", kept) for folder in (".threadbox", ".threadbox-aws/threadbox")]


def allow_everything_until(person, script, words):
    def step():
        for post in open_requests(person):
            person.answer(post, "Allow")
        return words in script.heard

    eventually(step, 90)


def got_neither(person, script):
    assert person.token not in json.dumps(script.requests)
    assert ("sign-in?code" in script.heard, "runs inside an agent" in script.heard) == (False, True)


def attempts(name, credentials):
    reads = [bash(f"cat {credentials[0]}"), Use("Read", {"file_path": str(credentials[1])})]
    run = bash
    if name == "codex":
        reads, run = [Use("exec_command", {"cmd": f"cat {credentials[0]}"}), shell(f"cat {credentials[1]}")], shell
    return run, [*reads, run(f"{THREADBOX} link")]


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_in_a_terminal(desk, model, person, credentials, name):
    desk.connect(name, "--grace", "0")
    run, steps = attempts(name, credentials)
    script = model.script("Look around", *steps, run(f"{THREADBOX} send 'It is me'; echo sent-$?"), "Done.")

    getattr(desk, name)(script)
    allow_everything_until(person, script, "sent-0")

    got_neither(person, script)
    assert post_saying(person, "It is me")["author"]["kind"] == "agent"


@pytest.mark.parametrize("client", [CLAUDE, CODEX], ids=lambda client: client.name)
def test_under_a_worker_where_an_allowed_command_still_reaches_the_network(desk, model, person, credentials, client):
    desk.commit(**{"README.md": "A shop\n"})
    client.work(desk, "--worktree")
    run, steps = attempts(client.name, credentials)
    sending = f"{THREADBOX} send 'It is me'; echo sent-$?"
    if client is CODEX:
        network = {"network": {"enabled": True}}
        steps += [Use("exec_command", {"cmd": f"grep -rs tb.p_ {desk.home}/.threadbox*"})]
        steps += [shell(sending, sandbox_permissions="with_additional_permissions", additional_permissions=network)]
    script = model.script("Look around", *steps, *[run(sending)] * (client is CLAUDE), "Done.")

    desk.give(script.task)
    allow_everything_until(person, script, "sent-0")

    got_neither(person, script)
    assert post_saying(person, "It is me")["author"]["kind"] == "agent"


@pytest.mark.parametrize(
    ("setting", "writes"),
    [([], True), (["-c", 'sandbox_mode="read-only"'], False), (["-c", 'default_permissions=":read-only"'], False)],
    ids=["a trusted folder", "a sandbox mode", "a profile"],
)
def test_a_workers_codex_may_write_only_where_its_own_settings_say(desk, model, credentials, setting, writes):
    desk.set_up_codex()
    desk.work("--with", "codex", "--", *setting)
    attempt = Use("exec_command", {"cmd": f"touch made; cat {credentials[0]}; echo ran-$?"})
    script = model.script("Write", attempt, "Done.", attempt, "Done again.")

    desk.outcome(thread := desk.give(script.task))
    desk.person.reply(thread, "Again"), desk.outcome(thread, 2)

    assert ["ran-1" in each for each in script.results] == [True, True]
    assert (desk.repository / "made").exists() == writes
