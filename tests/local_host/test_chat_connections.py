"""Telegram and Slack on a real server that has no public address."""

import sqlite3
from contextlib import closing

import pytest

from tests.fakes.channels import paired
from tests.support.actor import eventually
from tests.support.laptop import Laptop
from tests.support.server import Server

pytestmark = pytest.mark.slow


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "data", "--allow-loopback") as server:
        yield server
        assert not any(words in server.output for words in ("the-bot-token", "the-app-token", "Words"))


def bodies(person):
    return sorted(post["body"] for thread in person.list_topics()["items"] for post in person.posts(thread))


def problem(person, name):
    return next(each["problem"] for each in person.list_channels()["items"] if each["channel"] == name) or ""


def test_telegrams_messages_land_once_through_a_kill_a_dropped_connection_and_repeats(server):
    with paired("telegram", server.person) as telegram:
        assert telegram.hook is None
        # The server stores it, and is killed before any acknowledgement has counted.
        telegram.forgets_confirmations = 10**9
        telegram.offer(telegram.webhook_for("Words 1"))
        eventually(lambda: bodies(server.person))
        server.kill()
        telegram.offer(telegram.webhook_for("Words 2"))
        telegram.forgets_confirmations, telegram.hangs_up = 2, 1
        server.start()

        telegram.write("Words 3")

        eventually(lambda: len(bodies(server.person)) >= 3)
        assert (bodies(server.person), telegram.unconfirmed) == (["Words 1", "Words 2", "Words 3"], [])


def test_slacks_messages_land_once_through_a_kill_a_dropped_connection_and_repeats(server):
    with paired("slack", server.person) as slack:
        first = slack.write("Words 1")
        eventually(lambda: bodies(server.person))
        reply = server.person.new_agent("Ada").reply(server.person.list_topics()["items"][0], "Yes")
        eventually(lambda: server.person.posts(reply)[-1]["delivery"]["status"] == "sent")
        [answer] = slack.shown
        server.kill()
        # Slack gives up on these, as it does while a laptop sleeps.
        slack.webhook_for("Words 2", quoting=answer), slack.webhook_for("Words 3"), slack.webhook_for("Words 4")
        eventually(lambda: not slack.sockets)
        server.start()
        slack.deliver(first)
        slack.drop_connections()
        eventually(lambda: not slack.sockets)

        slack.write("Words 5")

        eventually(lambda: len(bodies(server.person)) >= 6)
        assert bodies(server.person) == [*(f"Words {number}" for number in range(1, 6)), "Yes"]


@pytest.mark.parametrize("name", ["telegram", "slack"])
def test_nothing_is_acknowledged_until_it_is_stored(server, name):
    with paired(name, server.person) as chat, closing(sqlite3.connect(server.data / "threadbox.sqlite")) as disk:
        # What pairing left to do would otherwise be the write that meets the lock.
        eventually(lambda: not disk.execute("SELECT id FROM records").fetchall())
        disk.execute("BEGIN IMMEDIATE")
        envelope_id = chat.offer(chat.webhook_for("Words 1"))
        eventually(lambda: "could not write to its data folder" in server.output)
        assert chat.unconfirmed if name == "telegram" else envelope_id not in chat.acknowledged
        server.kill()
        disk.rollback()

        server.start()

        assert eventually(lambda: bodies(server.person)) == ["Words 1"]


@pytest.mark.parametrize("name", ["telegram", "slack"])
def test_a_second_receiver_and_a_revoked_token_show_in_doctor_and_a_new_token_needs_no_restart(server, name):
    person = server.person
    with paired(name, person) as chat, closing(Laptop(person)) as laptop:
        chat.has_another_poller, chat.other_connections = True, 1
        getattr(chat, "drop_connections", list)()
        eventually(lambda: "Another program" in problem(person, name))
        assert f"FAIL  {name.title()}: Another program" in laptop.threadbox("doctor").stdout

        chat.has_another_poller, chat.other_connections, chat.token = False, 0, "123456789:new"
        chat.tokens = {"bot_token": chat.token, "app_token": "xapp-new"}
        getattr(chat, "drop_connections", list)()
        eventually(lambda: "refuses the" in problem(person, name), 40)
        chat.settings |= {each: token for each, token in chat.tokens.items() if each in chat.settings}
        chat.set_up(person).write("Words 1")

        assert eventually(lambda: bodies(person)) == ["Words 1"]
        assert f"ok    {name.title()}: Paired" in laptop.threadbox("doctor").stdout


def test_while_slack_throttles_its_history_new_messages_arrive_and_the_missed_one_follows(server):
    with paired("slack", server.person) as slack:
        slack.throttles_history = True
        slack.webhook_for("Words 1")
        slack.drop_connections()
        eventually(lambda: not slack.sockets)

        slack.write("Words 2")
        assert eventually(lambda: bodies(server.person)) == ["Words 2"]
        slack.throttles_history = False

        eventually(lambda: bodies(server.person) == ["Words 1", "Words 2"], 20)
