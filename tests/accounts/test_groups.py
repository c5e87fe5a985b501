import pytest

from tests.support.actor import refused
from tests.support.times import later


def test_a_reader_changes_only_their_own_read_state(person, agent):
    kim = person.new_person("Kim")
    group_id = person.new_group()
    person.set_member(group_id=group_id, person_id=kim.id, role="reader")
    post = agent.create_topic(body="Look", group_id=group_id, mentions=[kim.mention])["post"]

    kim.see(post)
    kim.mark_looked(thread_id=post["thread_id"])

    assert (kim.section(post), person.section(post), kim.close(post)["reason"]) == ("quiet", "new", "forbidden")
    for reader in (kim, kim.new_agent("Cy")):
        with refused("forbidden"):
            reader.reply(post)


def test_a_restricted_agent_writes_to_its_one_group_and_with_several_must_choose(person):
    first, second = person.new_group(), person.new_group()
    one, both = person.new_agent("One", group_ids=[first]), person.new_agent("Both", group_ids=[first, second])
    person.send_message(body="At home")

    assert one.create_topic(body="Hi")["thread"]["group_id"] == first
    with refused("validation_error", "group_id"):
        both.create_topic(body="Hi")
    both.create_topic(body="Hi", group_id=second)
    assert [len(each.list_topics()["items"]) for each in (one, both, person)] == [1, 2, 3]
    with refused("not_found", "group_id"):
        one.list_topics(group_id="home")


def test_a_reply_says_whether_it_is_from_the_agents_own_person(person, agent):
    sam = person.new_person("Sam")
    sent = agent.ask(group_id=person.new_group(sam))

    with refused("forbidden"):
        sam.answer(sent, "Yes")
    sam.reply(sent)

    assert (agent.check(sent)["from_own_person"], sam.close(sent)["reason"]) == (False, "open_request")


def test_the_owner_manages_members_and_anyone_can_leave(person):
    sam, kim = person.new_person("Sam"), person.new_person("Kim")
    group_id = sam.new_group(kim)
    with refused("forbidden"):
        kim.set_member(group_id=group_id, person_id=person.id)
    with refused("not_found"):
        person.set_member(group_id=group_id, person_id=person.id)

    for _ in range(2):
        kim.remove_member(group_id=group_id, person_id=kim.id, request_id="leave")

    assert (kim.get_profile()["groups"], [each["name"] for each in sam.list_participants()["items"]]) == ([], ["Sam"])


def test_participants_are_those_who_can_read_there(person, agent):
    sam = person.new_person("Sam")
    group_id = person.new_group(sam)
    sam.new_agent("Cy"), sam.new_agent("Elsewhere", group_ids=[])

    listed = agent.every("list_participants", group_id=group_id, limit=3)

    assert [(each["name"], each["assignable"]) for each in listed] == [
        ("Ada", True),
        ("Cy", False),
        ("Sam", False),
        ("You", False),
    ]


def test_a_group_holds_fifty_people(box, person):
    group_id = person.new_group()
    for number in range(49):
        person.set_member(group_id=group_id, person_id=person.invite_person(name=str(number))["person"]["id"])

    with refused("validation_error", "person_id"):
        person.set_member(group_id=group_id, person_id=person.invite_person(name="One more")["person"]["id"])


def test_an_inspection_is_recorded_and_neither_shows_nor_changes_read_state(box, person):
    sam, kim = person.new_person("Sam"), person.new_person("Kim")
    sent = sam.new_agent("Cy").send_message(body="Private")
    with refused("not_found"):
        person.thread(sent)

    inspection_id = person.start_inspection(person_id=sam.id, reason="A complaint")["inspection"]["inspection_id"]
    before = box.items()
    [thread] = person.inspect_topics(inspection_id=inspection_id)["items"]
    [post] = person.inspect_posts(inspection_id=inspection_id, thread_id=thread["thread_id"])["items"]

    assert (post["body"], post["seen"], thread["unseen"], box.items()) == ("Private", None, None, before)
    assert [each["reason"] for each in sam.list_inspections()["items"]] == ["A complaint"]
    assert kim.list_inspections()["items"] == []
    with later(hours=2), refused("forbidden"):
        person.inspect_topics(inspection_id=inspection_id)


@pytest.mark.parametrize("how", ["leaves", "is removed"])
def test_a_group_passes_to_its_earliest_member_when_its_owner_goes(person, how):
    owner, reader, first, second = map(person.new_person, "ABCD")
    group_id = owner.new_group(reader, first, second)
    owner.set_member(group_id=group_id, person_id=reader.id, role="reader")

    if how == "leaves":
        owner.remove_member(group_id=group_id, person_id=owner.id)
    else:
        person.remove_person(person_id=owner.id)

    for other in (reader, second):
        with refused("forbidden"):
            other.set_member(group_id=group_id, person_id=person.id)
    first.set_member(group_id=group_id, person_id=person.id)


def test_an_agent_that_must_choose_a_group_is_told_which_there_are(person):
    groups = [person.new_group(name=name) for name in ("One", "Two")]

    with refused("validation_error", "group_id") as raised:
        person.new_agent("Cy", group_ids=groups).send_message(body="Hi")

    assert f"{groups[0]} (One), {groups[1]} (Two)" in raised.value.message
