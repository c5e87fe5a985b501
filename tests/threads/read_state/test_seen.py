import json
from functools import partial

import pytest

from tests.support.actor import refused
from threadbox.access.tokens import authenticate
from threadbox.api.call import Call
from threadbox.store.transaction import transact
from threadbox.threads.load import open_thread
from threadbox.threads.posts.append import Content, append_post


def seen(actor, thread):
    return [post["seen"] for post in actor.posts(thread)]


def unseen(actor, thread):
    found = actor.get_unseen(thread_id=thread["thread_id"])
    count = len(found["posts"]) + found["changes"]
    [listed] = [each for each in actor.list_topics()["items"] if each["thread_id"] == thread["thread_id"]]
    assert listed["unseen"] == bool(count)
    return count


def test_each_participant_has_its_own_set_and_has_seen_its_own_posts(person, agent, other_agent):
    first = agent.create_topic(body="One")["post"]
    person.reply(first)
    third = agent.reply(first)

    other_agent.see(third)

    assert [seen(each, first) for each in (agent, person, other_agent)] == [
        [True, False, True],
        [False, True, False],
        [False, False, True],
    ]
    assert [unseen(each, first) for each in (agent, person, other_agent)] == [1, 2, 2]


def test_seeing_a_revision_covers_earlier_ones_and_never_a_later_one(person, agent):
    second = agent.edit(agent.create_topic(body="One")["post"])
    person.see(second)
    assert unseen(person, second) == 0

    third = agent.edit(second)
    person.see(second)
    assert (seen(person, third), unseen(person, third)) == ([False], 1)


def test_a_listed_topic_is_marked_up_to_what_was_listed_which_is_also_a_look(person, agent):
    post = agent.create_topic(body="One", mentions=[person.mention])["post"]
    agent.update_thread(thread_id=post["thread_id"], tags=["a"])
    branch = agent.create_subthread(parent_post_id=post["post_id"], title="Aside", body="Hi")["thread"]
    [listed] = person.list_topics()["items"]

    person.see(listed)
    assert (unseen(person, post), person.section(post), seen(person, branch)) == (0, "quiet", [False])

    agent.reply(post)
    person.see(listed)
    assert (seen(person, post), person.section(post)) == ([True, False], "new")


def test_changes_of_tags_and_lifecycle_are_activity_too(person, agent):
    thread = person.create_topic(body="Mine")["thread"]
    agent.update_thread(thread_id=thread["thread_id"], tags=["a"])
    agent.close(thread)
    assert unseen(person, thread) == 2

    events = person.list_discussion_lifecycle(thread_id=thread["thread_id"], include_tags=True)["items"]
    person.mark_seen(thread_id=thread["thread_id"], activity_ids=[events[0]["activity_id"]])

    assert ([each["kind"] for each in events], unseen(person, thread)) == (["tagged", "closed"], 1)


def test_an_id_from_elsewhere_or_from_the_future_is_refused(person, agent):
    post, other = agent.create_topic(body="One")["post"], agent.create_topic(body="Two")["post"]
    agent.edit(agent.reply(post))

    for activity_id in (
        other["activity_id"],
        *(post["thread_id"] + each for each in (".p1.a9", ".t1.3", ".t9.9", ".x")),
    ):
        with refused("not_found", "activity_ids.0"):
            person.mark_seen(thread_id=post["thread_id"], activity_ids=[activity_id])


def test_seeing_spoils_no_undo(person, agent):
    post = agent.create_topic(body="One")["post"]
    closed = person.close(post)

    person.see(post)

    assert person.undo(closed)["outcome"] == "restored"


@pytest.mark.slow
def test_5000_posts_page_both_ways_while_others_write_and_marking_them_keeps_every_item_small(box, person, agent):
    box.checks_schemas, box.stream_is_held = False, True
    thread = agent.create_topic(body="1")["thread"]
    fill_quickly(agent, thread, range(2, 5001))

    def page_through(order):
        pages = [person.list_posts(thread_id=thread["thread_id"], order=order, limit=100)]
        while pages[-1]["next_cursor"]:
            agent.reply(thread)
            pages.append(
                person.list_posts(
                    thread_id=thread["thread_id"], order=order, limit=100, cursor=pages[-1]["next_cursor"]
                )
            )
        return [page["items"] for page in pages]

    newest = page_through("newest")
    assert [post["body"] for page in newest for post in page] == [str(number) for number in range(5000, 0, -1)]
    assert [post["seq"] for page in page_through("oldest") for post in page] == list(
        range(1, person.thread(thread)["post_count"] + 1)
    )

    # Every other post first, which no watermark can hold.
    for start in (0, 1):
        for page in newest:
            person.see(*page[start::2])
    assert seen(person, thread) == [True] * 5000 + [False] * (person.thread(thread)["post_count"] - 5000)
    assert max(len(json.dumps(item)) for item in box.items()) < 2_500


def fill_quickly(agent, thread, numbers):
    """Through the product's own posting, but many to a transaction."""

    def step(batch, tx):
        call = Call(authenticate(tx, agent.token, "api"), "", tx=tx)
        for number in batch:
            append_post(call, open_thread(call, thread["thread_id"]), Content(str(number)))

    for start in range(0, len(numbers), 90):
        transact(partial(step, numbers[start : start + 90]))
