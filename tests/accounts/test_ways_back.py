"""No single tap loses a person's way in, a group's threads or an agent's questions."""

from tests.support.actor import refused, sign_in


def test_an_admin_gives_a_new_link_which_is_recorded_and_shown(box, person):
    sam = person.new_person("Sam")
    sam_id = sam.id
    for token in sorted(sam.list_tokens()["items"], key=lambda each: each["current"]):
        sam.revoke_token(token_id=token["token_id"])

    cookie = {"cookie": sign_in(box, person.create_sign_in_link(person_id=sam_id)["link"])}

    assert box.request("GET", "/api/profile", headers=cookie).json()["id"] == sam_id
    assert "Admin made a sign-in link for your account" in box.request("GET", "/app", headers=cookie).text
    [record] = box.request("GET", "/api/inspections", headers=cookie).json()["items"]
    assert (record["kind"], record["admin"]["id"]) == ("sign_in_link", person.id)
    with refused("forbidden"):
        person.inspect_topics(inspection_id=record["inspection_id"])


def test_only_an_admin_makes_a_link_for_somebody_else(person):
    with refused("forbidden"):
        person.new_person("Sam").create_sign_in_link(person_id=person.id)


def test_the_last_member_cannot_leave_even_if_readers_stay(person):
    sam, group_id = person.new_person("Sam"), person.new_group()
    person.set_member(group_id=group_id, person_id=sam.id, role="reader")

    with refused("validation_error", "person_id"):
        person.remove_member(group_id=group_id, person_id=person.id)

    person.set_member(group_id=group_id, person_id=sam.id)
    person.remove_member(group_id=group_id, person_id=person.id)


def test_two_members_who_leave_at_once_do_not_both_get_out(box, person):
    sam = person.new_person("Sam")
    group_id, sam_id, own_id = person.new_group(sam), sam.id, person.id

    with (
        box.interrupted_by(lambda: sam.remove_member(group_id=group_id, person_id=sam_id)),
        refused("validation_error"),
    ):
        person.remove_member(group_id=group_id, person_id=own_id)


def test_an_admin_finds_and_recovers_an_orphaned_group_on_the_record(person):
    orphaned, sam = person.orphaned_group(), person.new_person("Sam")
    in_use = sam.new_group()
    assert person.every("list_orphaned_groups") == [{"id": orphaned, "name": "Left behind"}]

    person.recover_group(group_id=orphaned)

    assert [each["title"] for each in person.list_topics(group_id=orphaned)["items"]] == ["The minutes"]
    assert [(each["kind"], each["reason"]) for each in person.every("list_inspections")] == [("group", "Left behind")]
    assert person.every("list_orphaned_groups") == []
    with refused("not_found"):
        person.recover_group(group_id=in_use)


def test_a_group_is_renamed_for_everybody_by_its_owner(person):
    sam = person.new_person("Sam")
    group_id = person.new_group(sam)

    person.rename_group(group_id=group_id, name="Platform")

    assert [each.get_profile()["groups"][0]["name"] for each in (person, sam)] == ["Platform", "Platform"]
    with refused("forbidden"):
        sam.rename_group(group_id=group_id, name="Mine")


def test_restricting_an_agent_to_no_group_is_refused(box, person, agent):
    asked = agent.ask()

    with refused("validation_error", "group_ids"):
        person.update_agent(agent_id=agent.id, group_ids=[])

    box.run_schedule()
    assert person.question(asked)["state"] == "open"


def test_what_a_restriction_would_end_is_what_it_ends(box, person, agent, other_agent):
    group_id = person.new_group()
    at_home, in_group = agent.ask("At home?"), agent.ask("In the group?", group_id=group_id)
    other_agent.ask("Somebody else's?"), person.assign(agent, "Queued")

    lost = person.list_lost_threads(agent_id=agent.id, group_ids=group_id)["items"]
    person.update_agent(agent_id=agent.id, group_ids=[group_id])
    box.run_schedule()

    assert [(each["title"], each["asks"], each["works"]) for each in lost] == [
        ("At home?", True, False),
        ("Queued", False, True),
    ]
    assert [person.question(each)["state"] for each in (at_home, in_group)] == ["withdrawn", "open"]
