from tests.support.actor import refused, thread_ids


def unseen_mentions(actor):
    return [each["post_id"] for each in actor.every("list_mentions", unseen_only=True, limit=2)]


def test_a_mention_is_explicit_and_asks_for_nothing(person, agent, other_agent):
    agent.send_message(body="@You and @Bo")
    post = agent.create_topic(body="Look", mentions=[person.mention, other_agent.mention, person.mention])["post"]

    assert unseen_mentions(person) == unseen_mentions(other_agent) == [post["post_id"]]
    assert ([each["name"] for each in post["mentions"]], post["needs_human_input"]) == (["You", "Bo"], False)
    assert (person.section(post), person.thread(post)["assignee"]) == ("new", None)


def test_only_somebody_who_can_read_the_thread_can_be_mentioned(person, agent):
    sam, restricted = person.new_person("Sam"), person.new_agent("Cy", group_ids=[])

    for mention in (sam.mention, restricted.mention, {"id": person.id, "kind": "agent"}, {"id": "nobody"}):
        with refused("validation_error", "mentions.0"):
            agent.send_message(body="Hi", mentions=[mention])


def test_neither_a_look_nor_a_reply_clears_a_mention_but_seeing_the_post_does(person, agent):
    post = agent.create_topic(body="Look", mentions=[person.mention])["post"]

    person.mark_looked(thread_id=post["thread_id"])
    person.reply(post)
    assert person.section(post) == "new"

    person.see(post)
    assert (person.section(post), unseen_mentions(person)) == ("sent", [])
    assert [each["seen"] for each in person.list_mentions()["items"]] == [True]


def test_an_edit_replaces_clears_or_keeps_mentions_and_only_a_new_one_is_unseen(person, agent):
    post = agent.create_topic(body="Look", mentions=[person.mention])["post"]
    person.see(post)

    post = agent.edit(agent.edit(post), mentions=[person.mention])
    assert (len(post["mentions"]), unseen_mentions(person)) == (1, [])
    post = agent.edit(post, mentions=[])
    assert person.list_mentions()["items"] == []
    agent.edit(post, mentions=[person.mention])
    assert unseen_mentions(person) == [post["post_id"]]


def test_a_mention_gives_a_group_member_a_row_and_in_memory_only_until_it_is_seen(person, agent):
    sam = person.new_person("Sam")
    shared = {"body": "Look", "group_id": person.new_group(sam), "mentions": [sam.mention]}
    agent.send_message(body="Not for Sam", group_id=shared["group_id"])
    topic, memory = agent.create_topic(**shared)["post"], agent.create_topic(**shared, tags=["memory"])["post"]
    assert thread_ids(sam.rows()) == thread_ids([memory, topic])

    sam.see(topic), sam.see(memory)
    assert thread_ids(sam.rows()) == thread_ids([topic])

    person.remove_member(group_id=shared["group_id"], person_id=sam.id)
    assert (sam.rows(), sam.list_mentions()["items"], sam.list_projects()["items"]) == ([], [], [])


def test_an_agent_shows_under_the_name_it_had_and_a_person_under_their_current_one(person, agent, other_agent):
    post = agent.create_topic(body="Look", mentions=[person.mention, other_agent.mention])["post"]

    person.update_profile(name="Robin")
    for each in (agent, other_agent):
        person.update_agent(agent_id=each.id, name="Renamed")

    [shown] = other_agent.posts(post)
    assert [each["name"] for each in (shown["author"], *shown["mentions"])] == ["Ada", "Robin", "Bo"]


def test_replacing_fifty_mentions_late_and_twice_equals_a_rebuild(box, person, agent):
    agents = [person.new_agent(f"Agent {number}") for number in range(100)]
    with box.holding_stream():
        post = agent.create_topic(body="All", mentions=[each.mention for each in agents[:50]])["post"]
    agent.edit(post, mentions=[each.mention for each in agents[50:]])

    def mentioned():
        return [bool(unseen_mentions(each)) for each in agents[::10]]

    assert mentioned() == [False] * 5 + [True] * 5
    box.invoke("Rebuild")
    assert mentioned() == [False] * 5 + [True] * 5


def test_a_row_that_only_a_mention_gave_goes_with_the_mention(person):
    sam = person.new_person("Sam")
    first = person.create_topic(body="Hi", group_id=person.new_group(sam), mentions=sam.id)["post"]
    assert sam.section(first) == "new"

    person.edit(first, mentions=[])

    assert sam.row(first) is None
