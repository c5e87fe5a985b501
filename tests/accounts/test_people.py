"""What people see of each other, and how they get in."""

import pytest

from tests.support.actor import sign_in


def test_nobody_else_sees_the_first_person_as_you(person):
    sam = person.new_person("Sam")
    group_id = person.new_group(sam)
    thread = person.create_topic(body="Hi", group_id=group_id, mentions=[sam.mention])["thread"]

    def names(viewer):
        listed = viewer.list_people()["items"] + viewer.list_participants(group_id=group_id)["items"]
        shown = [viewer.thread(thread)["owner"], viewer.posts(thread)[0]["author"], viewer.row(thread)["author"]]
        return {each["name"] for each in listed + shown if each["id"] == person.id}

    assert (names(sam), names(person)) == ({"Admin"}, {"You"})


def test_a_thread_says_who_started_it_and_a_group_who_owns_it(person, agent):
    thread = person.thread(agent.send_message(body="Hi"))
    sam = person.new_person("Sam")
    members = person.list_participants(group_id=sam.new_group(person))["items"]

    assert (thread["started_by"]["id"], thread["owner"]["id"]) == (agent.id, person.id)
    assert [each["id"] for each in members if each["owner"]] == [sam.id]


def test_somebody_invited_has_joined_once_they_use_their_code(box, person):
    invited = person.invite_person(name="Sam", request_id="invite")
    assert [each["joined"] for each in person.list_people()["items"]] == [True, False]

    sign_in(box, invited["code"])

    assert [each["joined"] for each in person.list_people()["items"]] == [True, True]
    assert person.invite_person(name="Sam", request_id="invite")["code"] is None


@pytest.mark.parametrize(
    ("given", "reached"),
    [
        ("/app/post/a-1.p2?in=threads", "/app/post/a-1.p2?in=threads"),
        *((bad, "/app") for bad in ["//x.test", "https://x.test/app", "/app/..//x.test", "/app?a\r\nb: c", "/apple"]),
    ],
)
def test_signing_in_leads_on_only_to_a_page_of_the_app(box, person, given, reached):
    response = box.request("POST", "/sign-in", data={"code": person.create_sign_in_link()["code"], "next": given})

    assert response.headers["location"] == reached


def test_a_test_push_says_that_a_lock_holds_it(person, phone):
    [device] = person.list_devices()["items"]
    assert not person.send_test_push(device_id=device["device_id"])["paused"]

    person.set_account(person_id=person.id, locked=True)

    assert person.send_test_push(device_id=device["device_id"])["paused"]
    assert person.get_profile()["locked"]
