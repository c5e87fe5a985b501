"""What raises a signal, what cancels it, and the status that a write reports."""

import itertools
import json
from contextlib import nullcontext
from types import SimpleNamespace

import pytest


def status(result):
    return result["notification"]["status"]


def test_a_question_reaches_each_device_once_with_its_name_link_and_buttons(person, agent, push_service, phone):
    laptop = push_service.register(person)

    sent = agent.ask("Deploy now?", subject="Release", mentions=[person.mention])

    [shown] = phone.shown
    assert laptop.shown == [shown]
    assert (shown["title"], shown["body"], shown["navigate"]) == ("Ada · Release", "Deploy now?", sent["url"])
    assert [action["title"] for action in shown["actions"]] == ["Yes", "No"]
    assert status(sent) == "queued"


@pytest.mark.parametrize("question", [{"multiple": True}, {"options": "ABCD"}, {"options": []}])
def test_only_a_simple_question_gets_buttons(agent, phone, question):
    agent.ask(**question)

    assert "actions" not in phone.shown[0]


def test_plain_posts_reopenings_and_ones_own_posts_raise_none(person, agent, phone):
    sent = agent.send_message(body="News")
    own = person.create_post(thread_id=sent["thread_id"], body="Note to self", mentions=[person.mention])
    person.settle(sent)
    agent.reopen_discussion(thread_id=sent["thread_id"])

    assert (status(sent), status(own), phone.pushes) == ("none", "none", [])


def test_a_device_gets_the_kinds_it_chose_and_may_refuse_previews(person, agent, push_service):
    requests = push_service.register(person, kinds=["request"])
    discreet = push_service.register(person, previews=False)

    agent.ask("Secret?", subject="Secret")
    agent.send_message(body="Look", mentions=[person.mention])
    person.assign(agent)
    finished = agent.finish(agent.claim(), body="Ready")

    assert requests.bodies == ["Secret?"]
    assert discreet.bodies == ["Needs your input", "Mentioned you", "A reply is ready"]
    assert {each["title"] for each in discreet.shown} == {"Ada"}
    assert "Yes" not in json.dumps(discreet.shown)
    assert status(finished) == "queued"


def test_with_no_device_there_is_no_push_and_a_later_device_gets_no_old_ones(person, agent, push_service):
    first = agent.ask("Old", thread="same")
    phone = push_service.register(person)
    agent.ask("New", thread="same")

    assert (status(first), phone.bodies) == ("none", ["New"])


def test_another_person_is_told_of_a_mention_only_while_they_can_read_it(box, person, push_service):
    sam = person.new_person("Sam")
    group_id, sams = person.new_group(sam), push_service.register(sam)
    person.send_message(body="First", group_id=group_id, mentions=[sam.mention])

    with box.holding_queue():
        person.send_message(body="Second", group_id=group_id, mentions=[sam.mention])
        person.remove_member(group_id=group_id, person_id=sam.id)

    assert sams.bodies == ["First"]


ENDINGS = {
    "answered": lambda person, agent, sent: person.answer(sent, "Yes"),
    "withdrawn": lambda person, agent, sent: agent.close_question(post_id=sent["post_id"]),
    "dismissed": lambda person, agent, sent: person.close_question(post_id=sent["post_id"]),
    "seen": lambda person, agent, sent: person.see(person.posts(sent)[0]),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_ending_a_question_while_its_push_is_queued_cancels_that_one_and_no_other(box, person, agent, phone, ending):
    with box.holding_queue() as queued:
        first = agent.ask("First", thread="same", request_id="first")
        agent.ask("Second", thread="same")
        assert len(queued) == 2
        ENDINGS[ending](person, agent, first)

    assert phone.bodies == ["Second"]
    assert status(agent.ask("First", thread="same", request_id="first")) == "cancelled"


def test_a_look_cancels_a_ready_reply_and_neither_a_mention_nor_a_request(box, person, agent, phone):
    task = person.assign(agent)
    with box.holding_queue():
        agent.reply(task, "Mention", mentions=[person.mention])
        agent.reply(task, "Request", needs_human_input=True)
        agent.finish(agent.claim(), body="Ready")
        person.mark_looked(thread_id=task["thread_id"])

    assert phone.bodies == ["Mention", "Request"]


def test_a_replay_pushes_nothing_and_reports_what_became_of_the_push(agent, phone):
    first, again = agent.ask(request_id="once"), agent.ask(request_id="once")

    assert (status(first), status(again), len(phone.pushes)) == ("queued", "accepted", 1)
    assert again["notification"]["checked_at"] > first["notification"]["checked_at"]
    assert status(agent.get_post(post_id=first["post_id"])) == "accepted"


def test_a_device_learns_which_of_its_alerts_have_been_read(person, agent, phone):
    answered, _ = agent.ask("First"), agent.ask("Second")
    person.answer(answered, "Yes")
    shown = [each["data"]["activity_id"] for each in phone.shown]

    assert person.list_signals(activity_ids=[*shown, "nonsense", f"{shown[1]}x"])["activity_ids"] == shown[1:]


def test_a_send_that_signals_still_makes_four_calls(box, person, agent, phone):
    agent.ask(thread="same", mentions=[person.mention])

    with box.storage_calls() as calls:
        agent.ask(thread="same", request_id="joins", mentions=[person.mention])

    assert len(calls) == 4


# Each state of a post is which of the two it has. An edit goes to any other state.
STATES = [frozenset(each) for each in ("", "m", "f", "mf")]


def histories(first):
    """Every run of up to three edits, with the person reading after any one revision, or after none."""
    for edits in range(4):
        for states in itertools.product(STATES, repeat=edits):
            states = (first, *states)
            if all(before != after for before, after in itertools.pairwise(states)):
                yield from ((states, read_after) for read_after in [None, *range(len(states))])


def by_the_rules(states, read_after, *, sent_at_once):
    """The revisions whose pushes go out."""
    pending, sent = {}, []
    for revision, (before, now) in enumerate(itertools.pairwise([frozenset(), *states])):
        pending = {earlier: causes & now for earlier, causes in pending.items() if causes & now}
        if now - before:
            pending[revision] = now - before
        if sent_at_once:
            sent, pending = [*sent, *pending], {}
        if revision == read_after:
            pending = {}
    return [*sent, *pending]


@pytest.mark.parametrize("sent_at_once", [False, True], ids=["queued throughout", "sent at once"])
@pytest.mark.parametrize("first", STATES, ids=lambda state: "".join(sorted(state)) or "plain")
@pytest.mark.slow
def test_every_run_of_edits_and_reads_gives_exactly_the_pushes_of_the_rules(
    box, person, agent, phone, first, sent_at_once
):
    box.checks_schemas = False
    runs = [
        SimpleNamespace(states=states, read_after=read_after, revisions=[]) for states, read_after in histories(first)
    ]
    # Once a push has gone no read can matter, so most of these would only repeat each other.
    runs = [run for run in runs if not sent_at_once or (len(run.states), run.read_after) == (4, 1)]
    thread_id = agent.send_message(body="A post for each run")["thread_id"]

    def write(run, revision):
        before, state = [frozenset(), *run.states][revision : revision + 2]
        fields = {"body": "Text", "mentions": [person.mention] * ("m" in state), "needs_human_input": "f" in state}
        if revision:
            result = agent.edit_post(post_id=run.post["post_id"], expected_revision_id=run.revisions[-1], **fields)
        else:
            result = agent.create_post(thread_id=thread_id, **fields)
        run.post = result["post"]
        run.revisions.append(run.post["current_revision_id"])
        assert status(result) == ("queued" if state - before else "none")

    with nullcontext() if sent_at_once else box.holding_queue():
        for revision in range(4):
            with box.holding_stream():
                for run in runs:
                    if revision < len(run.states):
                        write(run, revision)
            if read := [run.post for run in runs if run.read_after == revision]:
                person.see(*read)

    for run in runs:
        pushed = sorted(run.revisions.index(each["tag"]) for each in phone.shown if each["tag"] in run.revisions)
        assert pushed == by_the_rules(run.states, run.read_after, sent_at_once=sent_at_once), run
