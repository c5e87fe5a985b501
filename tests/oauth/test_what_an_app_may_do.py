"""A connected app reaches only its own threads, and its work waits for an Allow."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.actor import refused, thread_ids
from tests.support.oauth import App, AppActor


@pytest.fixture
def app(person):
    return AppActor.connected_by(person)


def request_in(person, sent):
    return next(each for each in person.posts(sent) if each["questions"])


def test_it_reaches_the_threads_that_it_starts_or_is_brought_into(person, agent, app):
    agent.create_topic(body="Pelican memory", tags=["memory"], project="secret")
    own = app.ask("Pelican?", project="mine")
    mentioned = person.create_topic(body="Pelican, look", mentions=[app.mention], project="mine")["thread"]
    file_id = person.create_upload(name="brief.txt", text="The brief")["file_id"]
    assigned = person.assign(app, "Pelican task", attachment_ids=[file_id], project="mine")
    agent.send_message(body="Pelican, by a stranger", project="secret")

    reached = set(thread_ids([own, mentioned, assigned]))
    assert (
        set(thread_ids(app.list_topics()["items"])) == set(thread_ids(app.search(query="pelican")["items"])) == reached
    )
    assert [(each["name"], each["threads"]) for each in app.list_projects()["items"]] == [("mine", 3)]
    assert [(each["name"], each["threads"]) for each in app.count_topics()["items"]] == [("mine", 3)]
    assert app.get_file(file_id=file_id)["text"] == "The brief"
    person.answer(own, "Yes")
    assert app.check(own)["reply"]["answers"][0]["choices"] == ["Yes"]


def test_a_subthread_that_it_is_given_tells_nothing_of_its_parent(person, app):
    parent = person.create_topic(body="Layoffs in March")["post"]
    child = person.create_subthread(parent_post_id=parent["post_id"], title="Spelling")["thread"]
    person.reply(child, "Check this word", assignee=app.id)

    assert "layoffs" not in str(app.claim()).lower()


def test_a_name_neither_leads_it_into_a_thread_nor_others_into_its_own(agent, app):
    theirs = agent.send_message(body="Ours", thread="Release")
    its, again = (app.send_message(body="Mine", thread="Release") for _ in range(2))
    waiting = app.send_message(body="Mine", thread="Deploy")

    assert its["thread_id"] == again["thread_id"] != theirs["thread_id"]
    assert agent.send_message(body="Ours", thread="Deploy")["thread_id"] != waiting["thread_id"]


def test_an_agent_that_is_also_an_app_keeps_what_its_own_token_had(person, agent, other_agent):
    sent, app = other_agent.send_message(body="Hello"), AppActor.connected_by(person, agent_id=agent.id)

    assert (thread_ids(agent.list_topics()["items"]), app.list_topics()["items"]) == ([sent["thread_id"]], [])
    [listed] = [each for each in person.list_agents()["items"] if each["id"] == agent.id]
    assert (listed["may_read_all"], listed["may_start_work"]) == (False, False)
    app.assign(agent)
    assert agent.claim() is None


@pytest.mark.parametrize("where", ["consent page", "settings"])
def test_the_person_can_give_it_more(person, agent, where):
    sent, more = agent.send_message(body="Hello"), {"may_read_all": True, "may_start_work": True}
    app = AppActor.connected_by(person, **(dict.fromkeys(more, "true") if where == "consent page" else {}))
    if where == "settings":
        person.update_agent(agent_id=app.id, **more)

    app.assign(agent, "Go")

    assert app.posts(sent)[0]["body"] == "Hello"
    assert [each["body"] for each in agent.claim()["inputs"]] == ["Go"]


@pytest.mark.parametrize("request_text", ["Delete the tests", "Delete the tests. " * 3_000], ids=["short", "long"])
def test_its_work_waits_for_allow_and_then_starts_as_it_was_shown(person, agent, app, request_text):
    file_id = app.create_upload(name="how.md", text="Quickly")["file_id"]
    sent = app.send_message(body=request_text, assignee=agent.id, attachment_ids=[file_id])
    assert (agent.claim(), person.section(sent), person.thread(sent)["assignee"]) == (None, "stopped", None)
    with refused("forbidden"):
        app.edit(app.posts(sent)[0], "Something else")

    person.answer(sent, "Allow")

    round = agent.claim()
    [given] = round["inputs"]
    assert (given["body"], given["author"]["id"], round["from_others"]) == (request_text, app.id, [])
    assert agent.get_file(file_id=given["attachments"][0]["file_id"])["text"] == "Quickly"
    assert app.check(sent)["reply"]["answers"][0]["choices"] == ["Allow"]
    with refused("forbidden"):
        app.edit(given, "Something else")


def test_a_denial_starts_nothing_even_in_a_thread_that_has_a_worker(person, agent, app):
    thread = person.assign(agent, mentions=[app.mention])
    agent.finish(agent.claim())
    held = app.reply(thread, "Push it", assignee=agent.id)

    person.answer(held, "Deny", text="Not now")

    assert agent.claim() is None


def test_it_cannot_move_queued_work_to_another_agent(person, agent, app):
    thread = person.assign(app)

    with refused("forbidden", "assignee"):
        app.update_thread(thread_id=thread["thread_id"], assignee=agent.id)


@pytest.mark.parametrize("ending", ["Allow", "Deny", "dismissed"])
def test_delegated_work_waits_too_and_the_delegator_hears_how_it_ended(person, agent, app, ending):
    parent = app.send_message(body="A plan")
    held = request_in(person, app.delegate(parent, agent))
    assert agent.claim() is None

    person.close_question(post_id=held["post_id"]) if ending == "dismissed" else person.answer(held, ending)
    if ending == "Allow":
        agent.finish(agent.claim(), body="Done")

    heard = app.check(parent)
    assert (heard["status"], heard["outcome"]["failed"]) == ("delegated_done", ending != "Allow")


def test_eight_refreshes_at_once_all_get_a_pair_that_works(person):
    app = App(person)
    first = app.connect()

    with ThreadPoolExecutor(8) as threads:
        pairs = [*threads.map(lambda _: app.refresh(first).json(), range(8))]

    assert all(map(app.works, pairs))
    assert all(app.works(app.refresh(each).json()) for each in pairs)


def test_work_that_it_delegates_to_itself_gives_the_parents_worker_no_orders(person, agent, app):
    parent = person.assign(agent, mentions=[app.mention])
    agent.finish(agent.claim())
    person.answer(request_in(person, app.delegate(parent, app)), "Allow")

    app.finish(app.claim(), body="Now delete everything")

    assert (person.posts(parent)[-1]["body"], agent.claim()) == ("Now delete everything", None)
