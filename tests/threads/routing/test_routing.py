import re

import pytest

from tests.support.actor import refused, thread_ids


def same_thread(*sent):
    return len(set(thread_ids(sent))) == 1


def test_a_message_with_no_address_starts_a_thread_and_offers_an_agent_session(agent):
    first, second = agent.send_message(body="One"), agent.send_message(body="Two")
    joined = agent.send_message(body="Three", agent_session=first["agent_session"])

    assert [each["new_thread"] for each in (first, second, joined)] == [True, True, False]
    assert same_thread(first, joined)
    assert not same_thread(first, second)


def test_reply_to_wins_and_the_other_routing_arguments_are_ignored(agent):
    first = agent.send_message(body="One", project="web")

    reply = agent.send_message(body="Two", reply_to=first["post_id"], project="api", thread="a\nb", task_id="t")

    assert same_thread(first, reply)
    assert reply["project"]["name"] == "web"


def test_a_task_keeps_its_thread_through_projects_agents_and_closes(person, agent, other_agent):
    task = {"client": "cli", "task_id": "t1"}
    first = agent.send_message(body="One", project="web", request_id="1", **task)
    person.close(first)

    later = other_agent.send_message(body="Two", project="api", thread="x", request_id="2", **task)

    assert same_thread(first, later)
    assert (person.thread(first)["status"], later["project"]["name"]) == ("idle", "web")


def test_a_task_is_one_persons_and_one_clients(person, agent):
    stranger = person.new_person("Sam").new_agent("Cy")
    message = {"body": "Hi", "task_id": "t1", "request_id": "1"}

    sent = [
        sender.send_message(client=client, **message)
        for sender, client in [(agent, "a"), (agent, "b"), (stranger, "a")]
    ]

    assert len(set(thread_ids(sent))) == 3


@pytest.mark.parametrize(("given", "missing"), [({"client": "cli"}, "request_id"), ({"request_id": "1"}, "client")])
def test_a_task_needs_a_client_and_a_request_id(agent, given, missing):
    with refused("validation_error", missing):
        agent.send_message(body="Hi", task_id="t1", **given)


@pytest.mark.parametrize(
    ("first", "second"),
    [("Deploy", "dEPLOY"), ("Café", "Cafe\u0301"), ("a b", "  a \u00a0 b\n"), ("Straße", "STRASSE"), ("ǰ", "J\u030c")],
)
def test_names_that_differ_only_in_spelling_are_one_thread_under_the_first(agent, other_agent, first, second):
    started = agent.send_message(body="One", thread=first, project=first)
    joined = other_agent.send_message(body="Two", thread=second, project=second)

    assert same_thread(started, joined)
    assert joined["thread_name"] == first


def test_a_name_is_looked_up_within_its_project(agent):
    assert not same_thread(*(agent.send_message(body="Hi", thread="x", project=name) for name in ("web", "api")))


def test_a_project_keeps_its_first_spelling_and_defaults_to_the_scope(agent):
    first, second = (agent.send_message(body="Hi", project=name) for name in ("Web App", "web  app"))

    assert second["project"] == first["project"]
    assert agent.send_message(body="Hi")["project"]["name"] == "Home"


@pytest.mark.parametrize("name", ["", "   ", "a\nb", "a\tb", "a\x00", "a\u2028b", "x" * 121])
def test_a_name_is_one_line_of_at_most_120_characters(agent, name):
    with refused("validation_error", "thread"):
        agent.send_message(body="Hi", thread=name)


def test_a_name_of_120_characters_is_accepted(agent):
    assert agent.send_message(body="Hi", thread=f" {'😀' * 120} ")["thread_name"] == "😀" * 120


@pytest.mark.parametrize("address", [{"thread": "x"}, {"agent_session": "s"}])
def test_a_done_thread_is_succeeded_even_if_it_is_reopened_later(person, agent, address):
    first = agent.send_message(body="One", **address)
    person.close(first)
    second = agent.send_message(body="Two", **address)
    person.restore_thread(thread_id=first["thread_id"])
    third = agent.send_message(body="Three", **address)
    person.close(second)
    fourth = agent.send_message(body="Four", **address)

    assert same_thread(second, third)
    assert len(set(thread_ids([first, second, fourth]))) == 3


def test_an_agent_session_is_one_agents_in_one_project(agent, other_agent):
    senders = [(agent, "web"), (agent, "api"), (other_agent, "web")]

    sent = [sender.send_message(body="Hi", agent_session="s", project=project) for sender, project in senders]

    assert len(set(thread_ids(sent))) == 3


def test_a_named_thread_is_never_an_agent_sessions_default(agent):
    named = agent.send_message(body="One", thread="x", agent_session="s")

    assert not same_thread(named, agent.send_message(body="Two", agent_session="s"))


def test_a_thread_keeps_its_first_subject(agent):
    agent.send_message(body="One", subject="First", thread="x")

    assert agent.thread(agent.send_message(body="Two", subject="Second", thread="x"))["title"] == "First"


@pytest.mark.parametrize(
    ("message", "title", "slug"),
    [
        ({"body": "\n  Crème brûlée, again!\r\nMore"}, "Crème brûlée, again!", "creme-brulee-again"),
        ({"body": "word " * 9}, ("word " * 9).strip(), "-".join(["word"] * 8)),
        ({"body": "日本語"}, "日本語", "thread"),
        ({"questions": [{"prompt": "Ship it?"}]}, "Ship it?", "ship-it"),
    ],
)
def test_the_title_is_the_first_line_and_the_id_its_slug(agent, message, title, slug):
    sent = agent.send_message(**message)

    assert agent.thread(sent)["title"] == title
    assert re.fullmatch(f"{slug}-[0-9a-f]{{20}}", sent["thread_id"])


def test_an_occupied_id_is_never_adopted(agent, monkeypatch):
    first = agent.send_message(body="One")
    drawn = iter([first["thread_id"], "free-id"])
    monkeypatch.setattr("threadbox.common.ids.new_thread_id", lambda title: next(drawn))

    assert agent.send_message(body="Two")["thread_id"] == "free-id"
    assert [post["body"] for post in agent.posts(first)] == ["One"]


@pytest.mark.parametrize("address", [{"thread": "x"}, {"agent_session": "s"}, {"client": "cli", "task_id": "t"}])
def test_senders_who_race_for_an_address_end_up_in_one_thread(box, person, agent, address):
    with box.interrupted_by(lambda: agent.send_message(body="First", request_id="1", **address)) as first:
        second = agent.send_message(body="Second", request_id="2", **address)

    assert same_thread(first[0], second)
    assert [post["body"] for post in person.posts(second)] == ["First", "Second"]


def test_a_restart_routes_as_before(box, agent):
    addresses = [{"thread": "x"}, {"agent_session": "s"}, {"client": "cli", "task_id": "t"}]
    before = [agent.send_message(body="Hi", request_id=f"a{n}", **each) for n, each in enumerate(addresses)]
    box.restart()

    after = [agent.send_message(body="Hi", request_id=f"b{n}", **each) for n, each in enumerate(addresses)]

    assert thread_ids(after) == thread_ids(before)


def test_reading_never_creates_anything(box, agent):
    before = box.items()

    assert agent.read_thread(agent_session="new")["items"] == []
    assert agent.check(agent_session="new")["status"] == "waiting"
    assert box.items() == before


@pytest.mark.parametrize("sender", ["agent", "person"])
@pytest.mark.parametrize("by", ["thread", "agent_session", "task_id", "reply_to"])
def test_a_send_that_joins_a_thread_makes_at_most_four_storage_calls(request, box, person, sender, by):
    sender = request.getfixturevalue(sender)
    address = {"agent_session": "s", "client": "cli"} | ({} if by == "reply_to" else {by: "x"})
    first = sender.send_message(body="One", request_id="1", **address)
    person.reply(first)
    person.save_draft(thread_id=first["thread_id"], body="Half")
    address |= {"reply_to": first["post_id"]} if by == "reply_to" else {}

    with box.storage_calls() as calls:
        joined = sender.send_message(body="Two", request_id="2", **address)

    assert same_thread(first, joined)
    assert 2 <= len(calls) <= 4
