"""Interactive Claude Code."""

import json
import os
import re
import signal
import time

from tests.clients.desk import CLAUDE_ASKS, bash, follow_the_pointer, hears, pointers
from tests.fakes.scripted_model import Use
from tests.support.actor import eventually
from tests.support.laptop import ending_of, open_request, open_requests, post_saying
from tests.support.network_between import OFTEN_PINGING
from tests.support.screen import ENTER
from tests.support.times import shortened


def test_its_own_questions_are_answered_as_typed_questions(desk, model, network):
    desk.connect("claude", "--grace", 0, through=network)
    options = [{"label": label, "description": f"About {label}"} for label in ("Red", "Green", "Blue")]
    questions = [
        {"question": "Which colours?", "header": "Colours", "options": options, "multiSelect": True},
        {"question": "Which first?", "header": "First", "options": options, "multiSelect": False},
    ]
    script = model.script("Paint it", Use("AskUserQuestion", {"questions": questions}), "Painted.")
    desk.claude(script)
    asked = open_request(desk.person)
    assert [(each["prompt"], each["multiple"], each["options"][0]) for each in asked["questions"]] == [
        ("Which colours?", True, {"label": "Red", "detail": "About Red"}),
        ("Which first?", False, {"label": "Red", "detail": "About Red"}),
    ]

    network.has_a_socket()
    looks = network.count("/keep-asking")
    desk.person.answer(asked, "Red", "Blue", key="q1")
    # The hook learns of the first answer while the second question is open, and must go on waiting.
    eventually(lambda: network.count("/keep-asking") > looks)
    desk.person.answer(asked, key="q2", text="Purple, actually")

    post_saying(desk.person, "Painted.")
    assert '"Which colours?"="Red, Blue"' in script.results[0]
    assert '"Which first?"="Purple, actually"' in script.results[0]


def test_a_plan_is_sent_back_with_a_reason_and_then_approved(desk, model):
    desk.connect("claude", "--grace", 0)

    def write(plan):
        return lambda script: Use(
            "Write", {"file_path": re.search(r"/\S+/plans/\S+\.md", script.heard)[0], "content": plan}
        )

    leave = Use("ExitPlanMode", {})
    script = model.script(
        "Plan it", write("# Plan\n\n1. Drop it"), leave, write("# Plan\n\n1. Back up"), leave, "Begun."
    )
    desk.claude(script, mode="plan")
    first = open_request(desk.person)
    action = first["questions"][0]["action"]
    assert (action["kind"], action["input"]["plan"]) == ("plan", "# Plan\n\n1. Drop it")

    desk.person.answer(first, "Deny", text="Keep a copy first")
    hears(script, "Keep a copy first")
    second = open_request(desk.person)
    assert "Back up" in second["questions"][0]["action"]["input"]["plan"]
    desk.person.answer(second, "Allow")

    post_saying(desk.person, "Begun.")
    assert "approved" in script.results[-1]


def test_a_reply_to_a_finished_turn_gets_its_answer_in_the_thread(desk, model):
    desk.connect("claude", "--grace", 0)

    def answer(script):
        return "You said {}.".format(*re.findall(r"code word is (\w+)", script.results[-1]))

    script = model.script(
        "Build it", bash("touch built"), "It is built.", follow_the_pointer, answer, follow_the_pointer, answer
    )
    desk.claude(script)
    desk.person.answer(open_request(desk.person), "Allow")
    finished = post_saying(desk.person, "It is built.")

    for word in ("plum", "fig"):
        desk.person.reply(finished, f"The code word is {word}")
        assert post_saying(desk.person, f"You said {word}.")["thread_id"] == finished["thread_id"]

    assert script.heard.count("code word is") == 2, "it reached the model otherwise than as a tool's result"


def test_only_a_long_turn_is_reported_unasked(desk, model):
    desk.connect("claude")
    desk.env |= shortened(long_turn=12)
    script = model.script("Take your time", "That was quick.", bash("sleep 1; sleep 12"), "That took a while.")
    screen = desk.claude(script, "--allowedTools", "Bash")
    screen.shows("That was quick.")
    screen.say("Again, slowly")

    reported = post_saying(desk.person, "That took a while.")

    assert [post["body"] for post in desk.person.posts(reported)] == ["That took a while."]
    assert (desk.person.thread(reported)["title"], reported["outcome"]["failed"]) == ("Take your time", False)


def test_after_clear_a_reply_wakes_no_other_conversation(desk, model):
    desk.connect("claude", "--grace", 0)
    old = model.script("The old task", bash("touch built"), "The old one is done.")
    hello = Use("mcp__threadbox__send_message", {"body": "From the new one"})
    new = model.script("The new task", hello, "The new one is done.", follow_the_pointer, "I woke.")
    screen = desk.claude(old)
    desk.person.answer(open_request(desk.person), "Allow")
    finished = post_saying(desk.person, "The old one is done.")

    screen.say("/clear")
    eventually(lambda: "The old one is done." not in screen.text)
    screen.say(new.task)
    screen.shows("The new one is done.")
    desk.person.reply(finished, "Are you there?")
    desk.person.reply(post_saying(desk.person, "From the new one"), "A later reply")

    post_saying(desk.person, "I woke.")
    eventually(lambda: len(desk.processes("claude-wake")) == 1)
    assert (len(set(pointers(new))), "A later reply" in new.results[-1]) == (1, True)
    assert (len(old.requests), len(new.requests), desk.person.section(finished)) == (2, 4, "sent")


def test_killing_it_leaves_no_request_and_no_hook(desk, model):
    desk.connect("claude", "--grace", 0)
    screen = desk.claude(model.script("Build it", bash("touch built")))
    asked = open_request(desk.person)

    screen.process.kill()
    screen.process.wait()

    assert ending_of(desk.person, asked) == ("withdrawn", "The conversation has ended.")
    eventually(lambda: not desk.hooks())


def test_exiting_leaves_no_hook_and_resuming_picks_up_the_reply(desk, model):
    desk.connect("claude", "--grace", 0)
    script = model.script("Build it", bash("touch built"), "It is built.", follow_the_pointer, "I am back.")
    screen = desk.claude(script)
    desk.person.answer(open_request(desk.person), "Allow")
    finished = post_saying(desk.person, "It is built.")
    screen.say("/exit")
    screen.process.wait(30)
    eventually(lambda: not desk.hooks())

    desk.person.reply(finished, "While you were away")
    desk.claude(None, "--continue")

    assert post_saying(desk.person, "I am back.")["thread_id"] == finished["thread_id"]
    assert "While you were away" in script.results[-1]


def test_a_request_ends_while_the_laptop_sleeps_and_is_made_again_when_it_wakes(desk, model):
    desk.connect("claude", "--grace", 0)
    desk.env |= shortened(lease=10)
    desk.claude(model.script("Build it", bash("touch built"), "It is built."))
    before = open_request(desk.person)

    asleep = desk.processes()
    for pid in asleep:
        os.kill(pid, signal.SIGSTOP)
    state, reason = ending_of(desk.person, before, seconds=40)
    for pid in asleep:
        os.kill(pid, signal.SIGCONT)

    assert (state, "went silent" in reason) == ("expired", True)
    after = open_request(desk.person)
    assert (after["thread_id"], after["post_id"] != before["post_id"]) == (before["thread_id"], True)
    desk.person.answer(after, "Allow")
    eventually((desk.repository / "built").exists)


def test_of_two_prompts_in_a_row_only_the_one_that_the_terminal_answered_goes(desk, model, network):
    desk.connect("claude", "--grace", 0, through=network)
    desk.env |= OFTEN_PINGING
    screen = desk.claude(model.script("Build it", [bash("touch one"), bash("touch two")], "Both are built."))
    first = open_request(desk.person)
    screen.shows(CLAUDE_ASKS)

    screen.press(ENTER)

    assert ending_of(desk.person, first)[0] == "withdrawn"
    second = open_request(desk.person)
    # Its hook outlasts the moment between the two dialogs.
    network.hears_pings(6)
    assert desk.person.question(second)["action"]["input"]["command"] == "touch two"
    desk.person.answer(second, "Allow")
    post_saying(desk.person, "Both are built.")
    assert (desk.repository / "two").exists()


def test_a_wide_suggestion_says_how_wide_it_is_and_is_applied_only_when_chosen(desk, model):
    desk.connect("claude", "--grace", 0)
    desk.claude(model.script("Build it", bash("touch one"), bash("touch two"), bash("touch three"), "All are built."))
    first = open_request(desk.person)
    offered = {each["label"]: each["detail"] for each in first["questions"][0]["options"]}
    assert "every edit" in offered["Allow, and accept all edits"]
    assert "Always allow" not in offered

    desk.person.answer(first, "Allow")
    desk.person.answer(open_request(desk.person), "Allow, and accept all edits")

    post_saying(desk.person, "All are built.")
    assert (desk.repository / "three").exists()


def test_words_beside_an_allow_reach_the_model_in_the_same_turn(desk, model):
    desk.connect("claude", "--grace", 0)
    script = model.script("Build it", bash("touch built"), Use("mcp__threadbox__wait_for_reply", {}), "Noted.")
    desk.claude(script)

    desk.person.answer(open_request(desk.person), "Allow", text="And then tag it")

    post_saying(desk.person, "Noted.")
    assert ("also wrote to you" in script.heard, "And then tag it" in script.results[-1]) == (True, True)


def test_a_large_file_is_readable_whole_and_one_too_large_can_only_be_denied(desk, model):
    desk.connect("claude", "--grace", 0)
    large, too_large = "é line\n" * 20_000, "x" * 1_100_000
    files = {"large": large, "too-large": too_large}
    writes = [Use("Write", {"file_path": str(desk.repository / name), "content": text}) for name, text in files.items()]
    script = model.script("Write it", *writes, "Written.")
    desk.claude(script)
    first = open_request(desk.person)
    assert (
        json.loads(desk.person.get_post(post_id=first["post_id"], action_of="q1")["action_input"]["json_text"])[
            "content"
        ]
        == large
    )
    desk.person.answer(first, "Allow")

    second = open_request(desk.person)
    assert [each["label"] for each in second["questions"][0]["options"]] == ["Deny"]
    desk.person.answer(second, "Deny", text="Far too large")

    hears(script, "Far too large")
    assert ((desk.repository / "large").read_text() == large, (desk.repository / "too-large").exists()) == (True, False)


def test_a_background_subagent_is_answered_from_the_inbox_until_a_key_is_pressed(desk, model):
    desk.connect("claude", "--grace", 0)
    helper = {"description": "Help", "prompt": "The helper's part", "subagent_type": "general-purpose"}
    model.script("Share it out", Use("Agent", helper | {"run_in_background": True}), "It is under way.", "All done.")
    model.script("The helper's part", bash("touch one"), bash("touch two"), "My part is done.")
    screen = desk.claude()
    screen.say("Share it out")
    first = open_request(desk.person)
    assert "subagent" in first["questions"][0]["prompt"]
    desk.person.answer(first, "Allow")
    eventually((desk.repository / "one").exists)
    second = open_request(desk.person)

    # Linux notes a key press only once in eight seconds.
    eventually(lambda: screen.press("\x1b[C") or time.sleep(1) or desk.person.question(second)["state"] != "open")

    screen.shows(CLAUDE_ASKS)
    reminder = open_request(desk.person)
    assert ("only in its terminal" in reminder["questions"][0]["prompt"], (desk.repository / "two").exists()) == (
        True,
        False,
    )
    screen.press(ENTER)
    assert ending_of(desk.person, reminder) == ("withdrawn", "It was answered in the terminal.")


def subagent(task):
    return Use("Agent", {"description": task[:4], "prompt": task, "subagent_type": "general-purpose"})


def test_answering_the_main_agent_leaves_a_subagents_request_open(desk, model):
    desk.connect("claude", "--grace", 0)
    script = model.script(
        "Share it out", subagent("The helper's part"), bash("touch main"), "Mine is done.", follow_the_pointer, "Heard."
    )
    model.script("The helper's part", bash("touch helper"), "My part is done.")
    desk.claude(script)
    both = eventually(lambda: len(found := open_requests(desk.person)) == 2 and found, 60)
    main, helper = sorted(both, key=lambda post: "subagent" in post["questions"][0]["prompt"])

    desk.person.answer(main, "Allow")
    desk.person.reply(post_saying(desk.person, "Mine is done."), "While the helper works")

    post_saying(desk.person, "Heard.")
    desk.person.answer(helper, "Allow")
    eventually((desk.repository / "helper").exists)


def test_subagents_that_ask_at_once_each_get_their_own_answer(desk, model):
    desk.connect("claude")
    main = model.script("Share it out", [subagent("First part"), subagent("Second part")], "Under way.")
    wait = Use("mcp__threadbox__wait_for_reply", {})
    parts = {
        task: model.script(task, Use("mcp__threadbox__send_message", {"questions": [{"prompt": task}]}), wait, "Done.")
        for task in ("First part", "Second part")
    }
    desk.claude(main)
    both = eventually(lambda: len(found := open_requests(desk.person)) == 2 and found, 60)

    for asked in both:
        desk.person.answer(asked, text=f"For {asked['questions'][0]['prompt']}")

    for task, script in parts.items():
        hears(script, '"replied"')
        assert f"For {task}" in script.results[-1]


def test_giving_another_agent_work_still_asks(desk, model, agent):
    desk.connect("claude", "--grace", 0)
    desk.claude(
        model.script("Hand it on", Use("mcp__threadbox__send_message", {"body": "Do it", "assignee": agent.id}))
    )

    action = open_request(desk.person)["questions"][0]["action"]

    assert (action["tool"], action["input"]["project"], agent.list_work()["items"]) == (
        "mcp__threadbox__send_message",
        "shop",
        [],
    )


def test_its_own_settings_still_work_and_a_large_result_raises_no_hook_error(desk, model):
    desk.write(".claude/settings.json", '\ufeff{\r\n  "permissions": {"allow": ["Write"]}\r\n}\r\n')
    desk.connect("claude", "--grace", 0)
    write = Use("Write", {"file_path": str(desk.repository / "large"), "content": "line\n" * 100_000})
    screen = desk.claude(model.script("Build it", write, bash("touch built")))

    assert open_request(desk.person)["questions"][0]["action"]["tool"] == "Bash"
    assert "hook error" not in screen.text


def test_with_hooks_off_nothing_arrives(desk, model):
    desk.connect("claude", "--grace", 0)
    desk.claude(model.script("Build it", bash("touch built")), THREADBOX_HOOKS="off").shows(CLAUDE_ASKS)

    # With hooks on, two would stay for as long as the dialog does.
    eventually(lambda: not desk.hooks())

    assert desk.person.list_topics()["items"] == []
