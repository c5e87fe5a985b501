import pytest

from tests.support.actor import refused


@pytest.fixture
def thread(box, person, agent, monkeypatch):
    """Eleven posts across three buckets of the log, with other activities between them."""
    monkeypatch.setattr("threadbox.model.activity.POSTS_PER_BUCKET", 4)
    monkeypatch.setattr("threadbox.threads.log.POSTS_PER_BUCKET", 4)
    sent = agent.send_message(body="1")
    for number in range(2, 12):
        if number % 2 == 0:
            person.close(sent)
        agent.reply(sent, str(number))
    return sent["thread_id"]


def seqs(posts):
    return [post["seq"] for post in posts]


@pytest.mark.parametrize("order", ["oldest", "newest"])
def test_pages_have_no_gaps_or_repeats_while_others_write(agent, thread, order):
    seen, cursor = [], None
    for _ in range(3):
        page = agent.list_posts(thread_id=thread, order=order, limit=3, cursor=cursor)
        seen, cursor = seen + page["items"], page["next_cursor"]
        agent.reply({"thread_id": thread})

    assert seqs(seen) == (list(range(1, 10)) if order == "oldest" else list(range(11, 2, -1)))


@pytest.mark.parametrize(("order", "expected"), [("oldest", [3, 4, 5, 6, 7]), ("newest", [7, 6, 5, 4, 3])])
@pytest.mark.parametrize("bounds", [(3, 7), (7, 3)])
def test_from_and_through_are_inclusive_in_either_order(agent, thread, order, expected, bounds):
    given = {"from": f"{thread}.p{bounds[0]}", "through": bounds[1]}

    assert seqs(agent.every("list_posts", thread_id=thread, order=order, limit=2, **given)) == expected


@pytest.mark.parametrize("order", ["oldest", "newest"])
def test_around_centres_a_page_with_cursors_both_ways(agent, thread, order):
    listing = {"thread_id": thread, "order": order, "limit": 3}
    middle = agent.list_posts(around=f"{thread}.p6", **listing)

    before, after = (agent.list_posts(cursor=middle[way], **listing) for way in ("previous_cursor", "next_cursor"))

    assert seqs(before["items"] + middle["items"] + after["items"]) == sorted(range(2, 11), reverse=order == "newest")


def test_a_cursor_is_refused_with_another_order(agent, thread):
    cursor = agent.list_posts(thread_id=thread, order="newest", limit=1)["next_cursor"]

    with refused("validation_error", "cursor"):
        agent.list_posts(thread_id=thread, cursor=cursor)


def test_read_thread_pages_and_hands_on_a_cursor_for_waiting(person, agent, thread):
    assert seqs(agent.every("read_thread", thread_id=thread, limit=4)) == list(range(1, 12))
    cursor = agent.read_thread(thread_id=thread)["cursor"]
    person.reply({"thread_id": thread}, "News")

    assert agent.check({"thread_id": thread}, cursor=cursor)["reply"]["body"] == "News"
    assert seqs(agent.read_thread(thread_id=thread, cursor=cursor)["items"]) == [12]


def test_an_agent_shows_under_the_name_it_had_and_a_person_under_their_current_one(person, agent):
    sent = agent.send_message(body="Hi")
    person.reply(sent)
    person.update_agent(agent_id=agent.id, name="Ada II")
    person.update_profile(name="Robin")

    assert [post["author"]["name"] for post in agent.posts(sent)] == ["Ada", "Robin"]
    assert person.row(sent)["author"]["name"] == "Robin"
