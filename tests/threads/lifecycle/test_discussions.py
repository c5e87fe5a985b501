from functools import partial

from tests.support.actor import refused, thread_ids
from tests.support.times import from_now


def branch(actor, post, title="Aside", **arguments):
    return actor.create_subthread(parent_post_id=post["post_id"], title=title, **arguments)["thread"]


def test_subthreads_nest_keep_their_revision_and_are_listed_as_one_tree(person, agent):
    post = agent.create_topic(body="Before")["post"]
    child = branch(agent, post, body="In the child")
    agent.edit(post, "After")
    grandchild = branch(person, agent.posts(child)[0], "Deeper")

    tree = person.every("list_subthreads", thread_id=post["thread_id"], limit=1)

    assert [(each["thread_id"], each["parent_id"]) for each in tree] == [
        (child["thread_id"], post["thread_id"]),
        (grandchild["thread_id"], child["thread_id"]),
    ]
    captured = person.get_revision(post_id=child["parent_post_id"], revision_id=child["parent_revision_id"])
    assert captured["revision"]["body"] == "Before"
    assert thread_ids(person.list_topics()["items"]) == thread_ids(person.rows()) == [post["thread_id"]]
    assert person.close(child)["reason"] == "not_root"


def test_a_subthread_has_a_row_while_it_asks_or_once_the_person_has_posted(person, agent):
    child = branch(agent, agent.send_message(body="Root"))

    asked = agent.reply(child, questions=[{"prompt": "Which?"}])
    assert person.section(child) == "waiting"
    agent.close_question(post_id=asked["post_id"])
    assert person.row(child) is None
    person.reply(child)
    assert person.section(child) == "sent"


def test_only_the_owner_settles_and_any_participant_reopens(person, agent):
    sam, kim = person.new_person("Sam"), person.new_person("Kim")
    group_id = person.new_group(sam)
    person.set_member(group_id=group_id, person_id=kim.id, role="reader")
    sent = agent.send_message(body="Tabs or spaces?", group_id=group_id)
    for other in (agent, sam):
        with refused("forbidden"):
            other.settle(sent)

    person.settle(sent, "Tabs", expected_lifecycle_version=0)
    with refused("forbidden"):
        kim.reopen_discussion(thread_id=sent["thread_id"])
    agent.reopen_discussion(thread_id=sent["thread_id"], reason="The linter disagrees", expected_lifecycle_version=1)
    with refused("version_conflict"):
        person.settle(sent, expected_lifecycle_version=0)
    settled = person.settle(sent, "Spaces", expected_lifecycle_version=2)

    events = kim.every("list_discussion_lifecycle", thread_id=sent["thread_id"], limit=2)
    assert [(each["kind"], each["conclusion"] or each["reason"]) for each in events] == [
        ("settled", "Tabs"),
        ("reopened", "The linter disagrees"),
        ("settled", "Spaces"),
    ]
    assert (settled["settled"], settled["lifecycle_version"]) == (True, 3)
    assert kim.get_discussion(thread_id=sent["thread_id"])["conclusion"]["conclusion"] == "Spaces"


def test_a_settled_thread_is_open_and_done_and_no_post_changes_that(person, agent):
    sent = agent.send_message(body="One", thread="Named")
    child = branch(agent, sent)
    person.settle(sent)

    agent.reply(sent)

    assert (person.thread(sent)["settled"], person.thread(child)["settled"]) == (True, False)
    assert thread_ids(person.list_topics(view="open")["items"]) == [sent["thread_id"]]
    assert agent.send_message(body="Two", thread="Named")["new_thread"]


def test_settling_dismisses_the_open_requests_however_many(box, person, agent):
    first = agent.ask(stopped=True)
    many = [{"prompt": str(number), "expires_at": from_now(days=1)} for number in range(10)]
    for _ in range(12):
        agent.reply(first, questions=many)
    agent.reply(first, needs_human_input=True)

    person.settle(first)
    assert agent.check(first)["status"] == "dismissed"
    after = agent.reply(first, questions=[{"prompt": "Asked after settling"}])
    box.run_schedule()

    assert person.get_discussion(thread_id=first["thread_id"])["requests"] == [after["post_id"]]
    assert {each["state"] for post in person.posts(first)[:-1] for each in post["questions"]} == {"dismissed"}
    assert box.run_schedule() == 0


def test_an_archived_thread_leaves_lists_and_refuses_changes_but_its_links_work(person):
    sam = person.new_person("Sam")
    agent = sam.new_agent("Cy")
    made = sam.create_topic(body="Old needle", assignee=agent.id)
    thread, post = made["thread"], made["post"]
    with refused("forbidden"):
        sam.set_archived(thread_id=thread["thread_id"], archived=True)

    assert person.set_archived(thread_id=thread["thread_id"], archived=True)["thread"] is None

    for listing in (sam.list_topics, partial(sam.search, query="needle")):
        assert [len(listing(archived=each)["items"]) for each in (None, "include", "only")] == [0, 1, 1]
    assert (sam.rows(), agent.claim(), sam.get_post(post_id=post["post_id"])["post"]["body"]) == (
        [],
        None,
        "Old needle",
    )
    for change in (sam.reply, sam.edit, sam.settle, partial(branch, sam)):
        with refused("archived"):
            change(post)
    person.set_archived(thread_id=thread["thread_id"], archived=False)
    assert thread_ids(sam.rows()) == [thread["thread_id"]]
