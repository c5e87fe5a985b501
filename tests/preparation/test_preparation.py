import json

import pytest

from tests.fakes.chat_model import KEY, model_for
from tests.fakes.loopback import HANG_UP
from tests.support.actor import refused


@pytest.fixture
def model(person):
    with model_for(person) as model:
        yield model


def topic(actor, title, **more):
    return actor.create_topic(title=title, body="Notes", **more)["thread"]


def test_with_no_model_the_title_is_the_first_line(person):
    prepared = person.prepare_thread(body="\n First line\nSecond")

    assert (prepared["title"], prepared["suggestion"], person.get_model()["configured"]) == ("First line", None, False)


def test_it_proposes_and_suggests_and_writes_nothing(box, person, model):
    related, _ = topic(person, "Invoice export times out"), topic(person, "Holiday plans")
    before = box.items()

    prepared = person.prepare_thread(body="Why is the INVOICE export still so slow?", request_id="1")

    assert (prepared["title"], prepared["description"]) == ("A good title", "What it asks for.")
    assert (prepared["suggestion"]["thread_id"], model.offered) == (related["thread_id"], [related["title"]])
    assert box.items() == before
    assert KEY not in json.dumps([before, person.get_model()])


def test_only_the_persons_own_open_roots_are_offered_and_the_projects_first(person, agent, model):
    sam = person.new_person("Sam")
    group_id = person.new_group(sam)
    person.close(topic(person, "Invoice closed"))
    person.settle(topic(person, "Invoice settled"))
    person.set_archived(thread_id=topic(person, "Invoice archived")["thread_id"], archived=True)
    topic(person, "Invoice memory", tags=["memory"])
    topic(sam, "Invoice of Sam"), topic(sam, "Invoice of Sam in the group", group_id=group_id)
    person.delegate(topic(agent, "Invoice invoice"), agent, "Invoice delegated")
    topic(person, "An invoice in the group, and more", group_id=group_id, project="Billing")

    person.prepare_thread(body="The invoice", project="billing")
    assert model.offered == ["An invoice in the group, and more", "Invoice invoice"]
    person.prepare_thread(body="The invoice", group_id="home")
    assert model.offered == ["Invoice invoice"]


def test_related_threads_are_found_in_a_script_without_spaces(person, model):
    topic(person, "請求書の出力が遅い")

    person.prepare_thread(body='また請求書が届かない OR " NEAR(')

    assert model.offered == ["請求書の出力が遅い"]


@pytest.mark.parametrize("related", [0, 2, -1, None, True, [1], "another-0123456789abcdef0123"], ids=str)
def test_a_suggestion_outside_the_candidates_is_discarded(person, model, related):
    topic(person, "Invoice")
    model.says = {"related": related}

    prepared = person.prepare_thread(body="Invoice")

    assert (prepared["title"], prepared["suggestion"]) == ("A good title", None)


def test_an_answer_is_cleaned_and_needs_no_schema(person, model):
    model.takes_schemas = False
    answer = json.dumps({"title": " Two\nlines \ud83d" + "x" * 500, "description": 7})
    model.says = f"<think>{{hm}}</think>Sure!\n```json\n{answer}\n```"

    prepared = person.prepare_thread(body="Hi")

    assert (prepared["title"][:12], len(prepared["title"]), prepared["description"]) == ("Two lines ?x", 120, None)


def test_a_broken_model_gives_the_first_line_and_the_cause(person, model):
    broken = [(None, "No JSON"), (None, {"title": " "}), ((500, b""), {}), ((200, b"<html>"), {}), (HANG_UP, {})]
    for model.failure, model.says in broken:
        prepared = person.prepare_thread(body="Hello")

        assert (prepared["title"], bool(prepared["problem"])) == ("Hello", True)


def test_a_model_may_be_on_loopback_without_the_flag_but_on_no_private_network(box, person, model):
    box.options["allow_loopback"] = False
    box.restart()

    assert person.prepare_thread(body="Hello")["problem"] is None
    with refused("validation_error", "settings.url"):
        person.set_model(settings=model.settings | {"url": "https://10.0.0.1/v1"})


def test_continuing_appends_once_and_keeps_the_threads_fields_and_draft(person, agent, other_agent):
    thread = topic(person, "Invoice", description="About it", category="Bugs", assignee=agent.id)
    person.save_draft(thread_id=thread["thread_id"], body="Half a thought")
    arguments = {"thread_id": thread["thread_id"], "body": "More", "assignee": other_agent.id, "request_id": "1"}

    first = person.continue_thread(**arguments)
    agent.finish(agent.claim())
    person.close(thread)

    assert person.continue_thread(**arguments) == first | {"replayed": True}
    after = person.thread(thread)
    assert all(after[name] == thread[name] for name in ("title", "description", "category", "assignee"))
    assert person.get_draft(thread_id=thread["thread_id"])["draft"]["body"] == "Half a thought"


def test_continuing_checks_the_thread_again(box, person, agent):
    sam = person.new_person("Sam")
    settled, racing = person.settle(topic(person, "Settled")), topic(person, "Racing")
    for code, thread in [
        ("version_conflict", settled),
        ("validation_error", person.delegate(topic(person, "Parent"), agent)),
        ("forbidden", topic(sam, "Shared", group_id=person.new_group(sam))),
        ("not_found", topic(sam, "Private")),
    ]:
        with refused(code):
            person.continue_thread(thread_id=thread["thread_id"], body="More")

    with box.interrupted_by(lambda: person.close(racing)), refused("version_conflict"):
        person.continue_thread(thread_id=racing["thread_id"], body="More")
    assert person.thread(racing)["status"] == "closed"
