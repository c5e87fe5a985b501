import json

import pytest

from tests.support.actor import refused
from tests.support.mcp_client import call_over_http
from tests.support.times import from_now
from threadbox.model.questions import Action
from threadbox.threads.questions import action_layout

LARGE = {"kind": "edit", "tool": "Write", "input": {"file_path": "a.txt", "content": 'é🎉"\n' * 40_000}}


def labels(question):
    return [each["label"] for each in question["options"]]


def test_an_approval_stops_its_agent_and_offers_allow_and_deny_before_the_askers_own_options(person, agent):
    asked = agent.ask_to_run(question={"options": ["deny", {"label": "Always allow", "detail": "npm *"}]})

    [question] = asked["questions"]
    assert (labels(question), question["stopped"]) == (["Allow", "Deny", "Always allow"], True)
    assert question["action"]["input"] == {"command": "npm test"}
    assert person.section(asked) == "stopped"


def test_the_agent_gets_the_decision_and_the_thread_says_when_and_from_where(person, agent):
    asked = agent.ask_to_run()
    laptop = type(person)(person.place, person.create_token(label="My laptop")["token"])

    laptop.answer(asked, "Deny", text="Use pnpm")

    [answer] = agent.check(asked)["reply"]["answers"]
    assert (answer["choices"], answer["text"]) == (["Deny"], "Use pnpm")
    question = agent.question(asked)
    assert (question["answered_from"], question["ended_at"]) == ("My laptop", person.posts(asked)[1]["created_at"])
    exported = person.get_markdown(thread_id=asked["thread_id"])["markdown"]
    assert "```\nnpm test\nBash in /srv/shop\n```" in exported
    assert "Decided from My laptop" in exported
    assert [each["post_id"] for each in person.search(query="npm test")["items"]] == [asked["post_id"]]


def test_words_alone_deny(person, agent):
    assert person.answer(agent.ask_to_run(), text="Sure, go ahead")["post"]["answers"][0]["choices"] == ["Deny"]


def test_only_the_agents_own_person_decides(person, agent, other_agent):
    sam = person.new_person("Sam")
    asked = agent.ask_to_run(group_id=person.new_group(sam))

    for other in (sam, agent, other_agent):
        with refused("forbidden"):
            other.answer(asked, "Allow")


@pytest.mark.parametrize(
    ("question", "field"),
    [
        ({"default": "Allow", "expires_at": from_now(days=1)}, "default"),
        ({"default": ["Always allow"], "options": ["Always allow"]}, "default"),
        ({"multiple": True}, "multiple"),
        ({"action": {"kind": "run", "tool": "Bash", "input": {}}}, "action.kind"),
        ({"action": {"kind": "other", "tool": "x", "input": {"a": "\ud800"}}}, "action.input"),
        ({"action": {"kind": "other", "tool": "x", "input": {"a": json.loads("[" * 40 + "]" * 40)}}}, "action.input"),
    ],
)
def test_what_could_allow_unasked_or_could_not_be_shown_is_refused(agent, question, field):
    with refused("validation_error", f"questions.0.{field}"):
        agent.ask_to(**{"action": {"kind": "other", "tool": "x", "input": {}}} | question)


def test_an_action_too_large_for_a_post_is_kept_whole_and_can_be_read_over_mcp(person, agent):
    asked = agent.ask_to(LARGE, message={"request_id": "once"})

    assert asked["questions"][0]["action"]["input"] is None
    assert agent.ask_to(LARGE, message={"request_id": "once"})["replayed"]
    assert person.row(asked)["question"]["approval"] == {"action": None, "options": ["Deny"]}
    text, offset = "", 0
    while offset is not None:
        part = call_over_http(agent, "get_post", post_id=asked["post_id"], action_of="q1", offset=offset)
        text, offset = text + part["action_input"]["json_text"], part["action_input"]["next_offset"]
    assert json.loads(text) == LARGE["input"]


def test_an_action_may_arrive_as_a_json_string_and_keeps_its_values(agent):
    given = {"n": None, "empty": "", "big": 2**70, "list": "[1]", "nested": {"a": [1.5, False]}}
    action = json.dumps({"kind": "other", "tool": "x", "input": given})

    asked = call_over_http(agent, "send_message", questions=[{"prompt": "May I?", "action": action}])

    assert agent.question(asked)["action"]["input"] == given


@pytest.mark.parametrize(
    ("command", "in_row", "in_push"),
    [
        ("npm test", True, True),
        ("echo " + "x" * 150, True, False),
        ("cd a\nmake", True, False),
        ("echo " + "x" * 400, False, False),
        ("ls" + "\n" * 20 + "rm -rf ~", False, False),
        ("cp אב גד", False, False),
    ],
)
def test_a_row_or_a_push_offers_allow_only_beside_the_whole_action(person, agent, phone, command, in_row, in_push):
    question = person.row(agent.ask_to_run(command, {"options": ["Always allow"]}))["question"]

    whole, [push] = f"{command}\nBash in /srv/shop", phone.shown
    offered = {"action": whole, "options": ["Allow", "Deny"]} if in_row else {"action": None, "options": ["Deny"]}
    assert (question["approval"], question["options"]) == (offered, [])
    expected = (whole, ["Allow", "Deny"]) if in_push else ("May I?", ["Deny"])
    assert (push["body"], [each["title"] for each in push["actions"]]) == expected
    assert push["data"]["labels"] == expected[1]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("ls\u202e gpj", "ls⟨U+202E⟩ gpj"),
        ("a\u200bb\u00a0c\u3164", "a⟨U+200B⟩b⟨U+00A0⟩c⟨U+3164⟩"),
        ("safe\rrm\x1b[2K\0", "safe⟨U+000D⟩rm⟨U+001B⟩[2K⟨U+0000⟩"),
        ("x\U000e0041\ufe0f\u2028", "x⟨U+E0041⟩⟨U+FE0F⟩⟨U+2028⟩"),
        ("tab\tline\né 日本 ⚠️ 👩‍👧", "tab\tline\né 日本 ⚠️ 👩‍👧"),
    ],
)
def test_what_cannot_be_seen_is_named(text, shown):
    assert action_layout.visible(text) == shown


@pytest.mark.parametrize(
    ("kind", "given", "text"),
    [
        ("command", {"command": "ls", "description": "Lists", "unsandboxed": True}, "ls\nunsandboxed: true"),
        ("command", {"command": ["rm", "x"]}, 'command: [\n  "rm",\n  "x"\n]'),
        ("edit", {"file_path": "f", "old_string": "a\nb", "new_string": "a\nc"}, "f\n a\n-b\n+c"),
        ("edit", {"file_path": "f", "content": "a\n"}, "f\n@@ The whole file becomes @@\n+a"),
        ("edit", {"file_path": "f", "old_string": "a"}, "file_path: f\nold_string: a"),
        ("fetch", {"url": "https://example.com", "prompt": "Read"}, "https://example.com\nprompt: Read"),
        ("other", {"command": "ls", "description": "Lists"}, "command: ls\ndescription: Lists"),
    ],
)
def test_no_argument_that_has_an_effect_is_left_out(kind, given, text):
    assert action_layout.whole_text(Action(kind=kind, tool="Tool", input=given)) == f"{text}\nTool"


def test_the_last_words_of_a_turn_tell_the_person_that_they_are_ready(person, agent, phone):
    agent.send_message(body="Only news")
    sent = agent.send_message(body="All tests pass.", outcome="finished")

    assert [each["body"] for each in phone.shown] == ["All tests pass."]
    assert person.thread(sent)["summary"] == "All tests pass."
    with refused("validation_error", "outcome"):
        person.send_message(body="Done", outcome="finished")
