"""Gemini CLI, OpenCode and Qwen Code, which speak the Agent Client Protocol in their own ways."""

import json
import re

from tests.fakes.scripted_model import TOKENS_IN, Use
from tests.support.conversations import choose, options, steps


def test_geminis_plan_is_read_before_it_is_allowed_and_planning_then_ends(desk, model):
    def write_the_plan(script):
        folder = re.search(rf"{desk.home}[\w/.-]+/plans", json.dumps(model.received[-1].json))[0]
        return Use("write_file", {"file_path": f"{folder}/paint.md", "content": "# Paint it green"})

    desk.work_with_gemini()
    script = model.script(
        "Paint it",
        write_the_plan,
        Use("exit_plan_mode", {"plan_filename": "paint.md"}),
        "I have begun.",
        Use("run_shell_command", {"command": "touch painted; echo dry"}),
        "Painted.",
    )
    thread = desk.give(f"/plan {script.task}")
    asked = desk.request_in(thread)
    action = asked["questions"][0]["action"]
    assert (thread["title"], action["kind"], action["input"]) == ("Paint it", "plan", {"plan": "# Paint it green"})

    desk.person.answer(asked, "Allow")
    assert desk.outcome(thread)["body"] == "I have begun."
    choose(desk.person, thread, model="gemini-3.8-flash")
    desk.person.reply(thread, "Go on")
    desk.person.answer(desk.request_in(thread), "Allow")

    assert desk.outcome(thread, 2)["body"] == "Painted."
    assert ((desk.repository / "painted").exists(), options(desk.person, thread)["mode"]) == (True, "default")
    assert [script.settings[0][0], script.settings[-1][0]] == ["gemini-2.5-pro", "gemini-3.8-flash"]
    assert "MODE_UPDATE" not in json.dumps(done := steps(desk.person, thread))
    assert (done[-2]["title"], done[-2]["output"], done[-2]["allowed"]) == ("touch painted; echo dry", "dry", True)
    assert desk.person.get_usage(thread_id=thread["thread_id"])["input_tokens"] == 5 * TOKENS_IN


def test_opencodes_modes_models_and_commands_come_from_its_config_options(desk, model):
    desk.write(desk.repository / ".opencode/commands/ship.md", "---\ndescription: Ship it\n---\nSHIPPING $ARGUMENTS")
    desk.work_with_opencode()
    failing = Use("bash", {"command": "echo wet; exit 3", "description": "Paint"})
    script = model.script("Paint it", "# Paint it green", failing, "It is still wet.", "Shipped.")
    thread = desk.give(f"/plan {script.task}")
    asked = desk.request_in(thread)
    assert asked["questions"][0]["action"]["input"] == {"plan": "# Paint it green"}
    assert "Plan mode" in script.heard.replace("Plan Mode", "Plan mode")

    desk.person.answer(asked, "Allow")
    desk.person.answer(desk.request_in(thread), "Allow")
    assert desk.outcome(thread)["body"] == "It is still wet."
    choose(desk.person, thread, model="stand-in/two")
    desk.person.reply(thread, "/ship the door")

    assert desk.outcome(thread, 2)["body"] == "Shipped."
    assert ("SHIPPING the door" in script.heard, script.settings[-1][0]) == (True, "two")
    assert options(desk.person, thread)["mode"] == "build"
    [ran] = [each for each in steps(desk.person, thread) if each["kind"] == "command"]
    assert (ran["status"], ran["exit_code"], ran["output"]) == ("failed", 3, "wet")


def test_qwen_codes_question_has_its_options_and_the_model_gets_the_answer(desk, model):
    desk.env |= {"OPENAI_API_KEY": "dummy", "OPENAI_BASE_URL": f"{model.url}/v1", "OPENAI_MODEL": "stand-in"}
    desk.work("--acp", "--", "qwen", "--acp", "--auth-type", "openai", "--approval-mode", "default")
    colours = [{"label": each, "description": f"About {each}"} for each in ("Red", "Green")]
    question = {"question": "Which colour?", "header": "Colour", "multiSelect": False, "options": colours}
    script = model.script("Paint it", Use("ask_user_question", {"questions": [question]}), "Painted.")
    thread = desk.give(script.task)
    asked = desk.request_in(thread)
    assert [each["label"] for each in asked["questions"][0]["options"]] == ["Red", "Green"]

    desk.person.answer(asked, "Green")

    assert desk.outcome(thread)["body"] == "Painted."
    assert "**Colour**: Green" in script.heard
