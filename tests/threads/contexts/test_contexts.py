from functools import partial

from tests.support.actor import refused
from tests.support.box import failure


def new_context(actor, **arguments):
    return actor.put_context(title="Add currency", link="https://example.com/pull/7", **arguments)["context"]


def test_a_threads_project_is_the_one_given_else_its_contexts_else_its_scopes_name(person, agent):
    context_id = new_context(person, project="billing")["context_id"]
    group_id = person.new_group(name="Platform")

    arguments = [{"project": "web", "context_id": context_id}, {"context_id": context_id}, {"group_id": group_id}, {}]

    for start in (agent.send_message, lambda **given: agent.create_topic(**given)["thread"]):
        assert [start(body="Hi", **each)["project"]["name"] for each in arguments] == [
            "web",
            "billing",
            "Platform",
            "Home",
        ]


def test_a_thread_lives_beside_its_context_or_at_home_for_a_reader(person):
    member, reader = person.new_person("Sam"), person.new_person("Kim")
    group_id = person.new_group(member)
    person.set_member(group_id=group_id, person_id=reader.id, role="reader")
    context = new_context(person, group_id=group_id, project="billing")

    threads = [each.create_topic(body="Hi", context_id=context["context_id"])["thread"] for each in (member, reader)]

    assert [thread["group_id"] for thread in threads] == [group_id, None]
    assert [(thread["context"], thread["project"]["name"]) for thread in threads] == [(context, "billing")] * 2
    with refused("forbidden"):
        reader.create_topic(body="Hi", context_id=context["context_id"], group_id=group_id)
    with refused("forbidden"):
        reader.new_agent("Cy", group_ids=[group_id]).create_topic(body="Hi", context_id=context["context_id"])
    with refused("forbidden"):
        reader.delete_context(context_id=context["context_id"])


def test_a_task_stays_at_home_and_each_post_keeps_its_own_context(person, agent):
    first, second = new_context(person, group_id=person.new_group()), new_context(person, project="web")

    sent = [
        agent.send_message(
            body="Hi", client="cli", task_id="t", request_id=each["context_id"], context_id=each["context_id"]
        )
        for each in (first, second)
    ]

    thread = person.thread(sent[1])
    assert (sent[0]["thread_id"], thread["group_id"], thread["context"]) == (thread["thread_id"], None, first)
    assert [post["context"] for post in person.posts(thread)] == [first, second]


def test_a_chip_shows_only_to_those_who_can_read_the_context(person):
    sam = person.new_person("Sam")
    context = new_context(person)
    made = person.create_topic(body="Hi", context_id=context["context_id"], group_id=person.new_group(sam))["thread"]

    assert (made["context"], sam.thread(made)["context"], sam.posts(made)[0]["context"]) == (context, None, None)
    assert sam.list_contexts()["items"] == []
    for attempt in (sam.get_context, sam.delete_context, partial(sam.send_message, body="Hi"), sam.put_context):
        with refused("not_found", "context_id"):
            attempt(context_id=context["context_id"])


def test_a_deleted_context_leaves_its_thread_working_and_its_send_replayable(person, agent):
    message = {"body": "Hi", "context_id": new_context(person, project="web")["context_id"], "request_id": "once"}
    sent = agent.send_message(**message)

    person.delete_context(context_id=message["context_id"])

    person.reply(sent)
    assert (person.thread(sent)["context"], person.thread(sent)["project"]["name"]) == (None, "web")
    assert agent.send_message(**message)["replayed"]


def test_failing_to_read_a_context_is_an_error_and_not_a_missing_chip(box, person):
    made = person.create_topic(body="Hi", context_id=new_context(person)["context_id"])["thread"]

    with (
        box.intercepting(lambda _, request: "contexts#" in str(request) and failure("AccessDeniedException")),
        refused("internal_error"),
    ):
        person.thread(made)


def test_contexts_can_be_changed_and_listed(person):
    made = [new_context(person), new_context(person), new_context(person, group_id=person.new_group())]

    made[0] = person.put_context(context_id=made[0]["context_id"], project="web", clear="link")["context"]

    assert (made[0]["title"], made[0]["link"], made[0]["project"]["name"]) == ("Add currency", None, "web")
    assert person.every("list_contexts", limit=1) == sorted(made, key=lambda context: context["context_id"])
    assert person.send_message(body="Hi", context_id=made[0]["context_id"])["project"]["name"] == "web"
