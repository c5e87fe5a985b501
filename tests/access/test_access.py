"""Every operation, called with real ids by those who must get nothing from it.

Arguments are made from the OpenAPI document, so a new operation is covered as soon as it is declared.
"""

import json
import re

import pytest

from tests.support.actor import OPERATIONS, Actor, thread_ids
from tests.support.furnishing import PRIVATE, attempt, calls, furnish
from tests.support.machines import new_machine
from tests.support.oauth import AppActor
from threadbox.access import permissions

INTRUDERS = [
    "another person",
    "another person's agent",
    "an agent of another group",
    "a reader",
    "a removed member",
    "a revoked token",
    "a machine",
    "a machine's agent",
    "a connected app",
]
WRITE_FOR_THEMSELVES = ["an agent of another group", "a machine's agent", "a connected app"]


def unreal(value):
    """The same ids, of things that do not exist."""
    return json.loads(re.sub(r"[0-9a-f]{16,20}", lambda match: match[0][::-1], json.dumps(value)))


def hex_ids(value):
    return set(re.findall(r"[0-9a-f]{16,20}", json.dumps(value)))


def views(person, agent):
    threads = person.every("list_topics", archived="include")
    lists = (
        "list_inbox",
        "list_projects",
        "count_topics",
        "list_drafts",
        "list_snoozes",
        "list_mentions",
        "list_files",
        "list_contexts",
        "list_agents",
        "list_tokens",
        "list_devices",
        "list_subscriptions",
        "get_profile",
    )
    return [
        threads,
        [person.posts(each) for each in threads],
        agent.list_work(),
        *(person.call(name) for name in lists),
    ]


@pytest.mark.parametrize("who", [INTRUDERS[0], *(pytest.param(each, marks=pytest.mark.slow) for each in INTRUDERS[1:])])
def test_nothing_leaks_and_nothing_changes(box, person, agent, who):
    box.checks_schemas = False
    sam = person.new_person("Sam")
    group_id = person.new_group(
        sam, name="Team" if who in ("a reader", "a machine's agent", "a connected app") else PRIVATE
    )
    replayable = [{"body": "Mine", "group_id": group_id, "request_id": "before"}]
    sam.send_message(**replayable[0])
    sams_cursor = sam.list_changes()["cursor"]
    hidden = [furnish(person, agent, None, PRIVATE)]
    in_group = furnish(person, agent, group_id, "readable" if who == "a reader" else PRIVATE)

    if who == "a reader":
        person.set_member(group_id=group_id, person_id=sam.id, role="reader")
    else:
        person.remove_member(group_id=group_id, person_id=sam.id)
        hidden.append(in_group)
    if who == "a revoked token":
        token = person.create_token()
        person.revoke_token(token_id=token["token_id"])
        intruder = Actor(box, token["token"])
    elif who == "an agent of another group":
        intruder = person.new_agent("Cy", group_ids=[person.new_group(name="Other")])
    elif who.startswith("a machine"):
        intruder = new_machine(person)
        intruder = intruder.new_agent("Cy") if "agent" in who else intruder
    elif who == "a connected app":
        intruder = AppActor.connected_by(person)
    elif who.startswith("another"):
        intruder = person.new_person("Kim")
        intruder = intruder.new_agent("Di") if "agent" in who else intruder
    else:
        intruder = sam
    before = views(person, agent)
    kept = {name: person.every(name) for name in ("list_agents", "list_tokens")}
    hidden_threads = [each for each in before[0] if who != "a reader" or each["group_id"] is None]
    hidden_ids = hex_ids([thread_ids(hidden_threads), [real["file_id"] for real in hidden]])

    results = [attempt(intruder, "list_changes", {"cursor": sams_cursor})]
    for real in hidden:
        for name, (_, _, operation) in OPERATIONS.items():
            for arguments in calls(operation, real):
                results.append(result := attempt(intruder, name, arguments))
                assert hex_ids(result) & hidden_ids <= hex_ids(arguments), f"It shows an id: {name} {arguments}"
                if "refused" in result and not arguments.keys() & {"cursor", "request_id", "person_id"}:
                    for_nothing = attempt(intruder, name, unreal(arguments))
                    assert for_nothing == result, f"It reveals that something exists: {name} {arguments}"
    if who == "a reader":
        for name, (_, _, operation) in OPERATIONS.items():
            for arguments in calls(operation, in_group):
                results.append(attempt(intruder, name, arguments))
    elif who == "a removed member":
        assert attempt(intruder, "send_message", replayable[0])["refused"] == "not_found"

    # A thread's id starts with its words, and a batch repeats the ids that it was given.
    said = re.sub(rf"{PRIVATE}-[0-9a-f]{{20}}", "", json.dumps(results))
    if who in ("a machine's agent", "a connected app"):
        # It writes in its person's home, where the id of a project is as good as its name.
        said = said.replace(f"{PRIVATE} project", "")
    assert PRIVATE not in said
    assert ({each.get("refused") for each in results} == {"unauthenticated"}) == (who == "a revoked token")
    own = {each["thread_id"] for each in attempt(intruder, "list_topics", {"limit": 100}).get("items", [])}
    if who == "a machine":
        # It may make agents and tokens of its own.
        after = views(person, agent)
        assert after[:3] == before[:3]
        for name in ("list_agents", "list_tokens"):
            assert all(each in person.every(name) for each in kept[name]), "It changed something"
    elif who in WRITE_FOR_THEMSELVES:
        # It may write threads of its own, which its person sees. Only what was there before must be as it was.
        after = views(person, agent)
        assert [each for each in after[0] if each["thread_id"] not in own] == before[0]
        assert all(posts in after[1] for posts in before[1])
    else:
        assert views(person, agent) == before, "It changed something"


@pytest.mark.parametrize(
    ("check", "who", "noticed"),
    [
        ("can_read", "another person", "It reveals that something exists"),
        ("can_read_file", "a reader", "It reveals that something exists: delete_file"),
        ("require_write", "a reader", "It changed something"),
    ],
)
@pytest.mark.slow
def test_it_notices_when_a_check_is_removed(box, person, agent, monkeypatch, check, who, noticed):
    def can_write(caller, scope_id):
        """The real one relies on can_read, and would crash before anything could leak."""
        return scope_id in permissions.scopes(caller) and permissions.scopes(caller)[scope_id].writable

    monkeypatch.setattr(permissions, "can_write", can_write)
    monkeypatch.setattr(permissions, check, lambda *_: True)

    with pytest.raises(AssertionError, match=noticed):
        test_nothing_leaks_and_nothing_changes(box, person, agent, who)
