"""What holds for Claude Code and Codex alike."""

import re
import time
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from tests.clients.desk import CLAUDE_ASKS, CODEX_ASKS, Desk, bash, follow_the_pointer, hears, shell
from tests.fakes.scripted_model import Use
from tests.support.actor import eventually
from tests.support.browser import button, row
from tests.support.laptop import ending_of, open_request, open_requests, post_saying, posts_in_the_inbox
from tests.support.network_between import NetworkBetween
from tests.support.screen import DOWN, ENTER, ESCAPE, UP


class Client(NamedTuple):
    name: str
    start: object
    run: object
    asks: str

    def tool(self, name, **arguments):
        if self.name == "codex":
            return Use(name, arguments, namespace="mcp__threadbox")
        return Use(f"mcp__threadbox__{name}", arguments)


@pytest.fixture(
    params=[Client("claude", Desk.claude, bash, CLAUDE_ASKS), Client("codex", Desk.codex, shell, CODEX_ASKS)],
    ids=lambda client: client.name,
)
def client(request):
    return request.param


def try_the_dialog(screen):
    """Down to its second choice and back, which only a dialog that is still open follows."""
    for key, choice in [(DOWN, 2), (UP, 1)]:
        screen.press(key)
        eventually(lambda choice=choice: re.search(f"[❯›] {choice}[.]", screen.text))


def test_from_an_empty_home_a_command_is_allowed_and_another_denied_on_a_phone(desk, model, client, open_app):
    desk.connect(client.name, "--grace", 1)
    script = model.script(
        "Tidy the shop", client.run("touch allowed"), client.run("touch denied"), "One of two is done."
    )
    client.start(desk, script)
    open_request(desk.person)
    page = open_app("phone")

    stopped = page.locator("section", has_text="Stopped on you").locator(".row")
    expect(stopped).to_contain_text("touch allowed")
    expect(stopped).to_contain_text("shop")
    assert not (desk.repository / "allowed").exists()
    button(row(page, "Tidy the shop"), "Allow").click()
    eventually((desk.repository / "allowed").exists)

    page.goto(open_request(desk.person)["url"])
    page.get_by_label("Reason").fill("Not that one, use git clean")
    button(page.locator(".approval.open"), "Deny").click()
    hears(script, "Not that one, use git clean")
    assert post_saying(desk.person, "One of two is done.")["outcome"]["failed"] is False
    assert not (desk.repository / "denied").exists()
    assert [len(desk.person.posts(each)) for each in desk.person.rows()] == [5]


def test_the_dialog_stays_usable_and_its_answer_withdraws_the_request(desk, model, client):
    desk.connect(client.name, "--grace", 0)
    screen = client.start(desk, model.script("Build it", client.run("touch started; sleep 100")))
    asked = open_request(desk.person)

    screen.shows(client.asks)
    screen.press(ENTER)

    eventually((desk.repository / "started").exists)
    assert ending_of(desk.person, asked, seconds=8) == ("withdrawn", "It was answered in the terminal.")
    assert desk.person.section(asked) != "stopped"


def test_what_the_terminal_answers_within_the_grace_period_never_arrives(desk, model, client):
    desk.connect(client.name, "--grace", 6)
    script = model.script("Build it", client.run("touch built"), "It is built.", client.run("touch later"))
    screen = client.start(desk, script)
    screen.shows(client.asks)
    try_the_dialog(screen)
    screen.press(ENTER)
    screen.shows("It is built.")

    started = time.monotonic()
    screen.say("Go on")
    later = open_request(desk.person)

    assert time.monotonic() - started >= 6
    assert "touch later" in later["questions"][0]["action"]["input"]["command"]
    assert [each["post_id"] for each in posts_in_the_inbox(desk.person)] == [later["post_id"]]


def test_escape_withdraws_the_request_and_a_reply_still_wakes_the_conversation(desk, model, client):
    desk.connect(client.name, "--grace", 0)
    script = model.script("Build it", client.run("touch built"), "I woke up.")
    screen = client.start(desk, script)
    asked = open_request(desk.person)

    screen.shows(client.asks)
    screen.press(ESCAPE)

    assert ending_of(desk.person, asked)[0] == "withdrawn"
    desk.person.reply(asked, "Try again")
    assert post_saying(desk.person, "I woke up.")["thread_id"] == asked["thread_id"]
    assert not (desk.repository / "built").exists()


def test_five_conversations_stop_at_once_and_each_gets_its_own_answer(desk, model, client):
    desk.connect(client.name, "--grace", 0)
    scripts = {f"Task {n}": model.script(f"Task {n}", client.run("echo ran >> log"), f"End {n}.") for n in range(5)}
    for script in scripts.values():
        client.start(desk, script)
    eventually(lambda: len(open_requests(desk.person)) == 5, 90)

    for asked in open_requests(desk.person):
        title = desk.person.thread(asked)["title"]
        desk.person.answer(
            asked, *(["Allow"] if title == "Task 3" else ["Deny"]), text=None if title == "Task 3" else f"No to {title}"
        )

    for n in range(5):
        assert desk.person.thread(post_saying(desk.person, f"End {n}."))["title"] == f"Task {n}"
    heard = {task: [each for each in scripts if f"No to {each}" in script.heard] for task, script in scripts.items()}
    assert heard == {task: [] if task == "Task 3" else [task] for task in scripts}
    assert (desk.repository / "log").read_text() == "ran\n"


@pytest.fixture
def own_network(own_server):
    with NetworkBetween(own_server) as network:
        yield network


@pytest.mark.parametrize("trouble", ["stopped", "killed while it waits", "refusing the token"])
def test_without_the_server_nothing_is_allowed_and_the_terminal_works(
    desk_with_own_server, own_server, own_network, model, client, trouble
):
    desk = desk_with_own_server
    desk.connect(client.name, "--grace", 0, through=own_network)
    if trouble == "stopped":
        own_server.kill()
    elif trouble == "refusing the token":
        desk.person.revoke_agent(agent_id=desk.person.list_agents()["items"][0]["id"])
    screen = client.start(desk, model.script("Build it", client.run("touch built"), "It is built."))
    screen.shows(client.asks)
    if trouble == "killed while it waits":
        open_request(desk.person)
        own_server.kill()

    if trouble == "refusing the token":
        eventually(lambda: own_network.count("/messages") and not desk.processes("hooks claude "))
    else:
        asking = "/messages" if trouble == "stopped" else "/keep-asking"
        tries = own_network.count(asking)
        eventually(lambda: own_network.count(asking) >= tries + 3)
    try_the_dialog(screen)
    assert (client.asks in screen.text, (desk.repository / "built").exists()) == (True, False)
    screen.press(ENTER)

    screen.shows("It is built.")
    assert (desk.repository / "built").exists()


def test_asking_waiting_and_reading_need_no_permission_no_session_and_no_project(desk, model, client):
    desk.connect(client.name)
    waking = [follow_the_pointer, "I woke."] if client.name == "claude" else ["I woke."]
    script = model.script(
        "Plan the release",
        client.tool("send_message", questions=[{"prompt": "Which day?", "options": ["Monday", "Friday"]}]),
        client.tool("wait_for_reply"),
        client.tool("search", query="release"),
        "So be it.",
        *waking,
    )
    screen = client.start(desk, script)
    asked = open_request(desk.person)
    desk.person.answer(asked, "Friday")

    screen.shows("So be it.")
    thread = desk.person.thread(asked)
    assert (thread["title"], thread["project"]["name"]) == ("Plan the release", "shop")
    assert '"choices":["Friday"]' in script.results[1].replace(" ", "")
    # It has read that answer, so the first thing to wake it is a later reply.
    turns = len(script.requests)
    desk.person.reply(asked, "One more thing")
    post_saying(desk.person, "I woke.")
    assert (len(script.requests), "One more thing" in script.heard) == (turns + len(waking), True)


def test_always_allow_says_what_it_grants_and_the_client_keeps_the_rule(desk, model, client):
    desk.connect(client.name, "--grace", 0)
    commands = ["git tag --list a", "git tag --list a"] if client.name == "codex" else ["git gc --quiet"] * 2
    steps = [shell(each, prefix_rule=["git", "tag"]) if client.name == "codex" else bash(each) for each in commands]
    client.start(desk, model.script("Look after git", *steps, "Both ran."))
    asked = open_request(desk.person)
    [always] = [each for each in asked["questions"][0]["options"] if each["label"] == "Always allow"]

    desk.person.answer(asked, "Always allow")

    post_saying(desk.person, "Both ran.")
    assert ("git tag" if client.name == "codex" else "Bash(git gc") in always["detail"]
    assert sum(len(post["questions"]) for post in desk.person.posts(asked)) == 1


def test_doctor_finds_the_real_client_and_whether_its_hooks_will_run(desk, client):
    desk.connect(client.name)
    if client.name == "codex":
        desk.set_up_codex()
        untrusted = desk.threadbox("doctor")
        assert (untrusted.returncode, "FAIL  Codex hooks: Codex does not trust" in untrusted.stdout) == (1, True)
        desk.codex()

    checked = desk.threadbox("doctor")

    assert (checked.returncode, [line[:2] for line in checked.stdout.splitlines()]) == (0, ["ok"] * 5), checked.stdout


def test_a_wait_that_was_interrupted_takes_no_reply(desk, model, client, network):
    desk.connect(client.name, through=network)
    question = {"prompt": "Which day?", "options": ["Monday", "Friday"]}
    script = model.script(
        "Plan the release", client.tool("send_message", questions=[question]), client.tool("wait_for_reply"), "I woke."
    )
    screen = client.start(desk, script)
    asked = open_request(desk.person)
    # One of them is the reporter's.
    sockets = set(eventually(lambda: len(network.sockets) == 2 and list(network.sockets)))

    screen.press(ESCAPE)
    eventually(lambda: sockets - set(network.sockets))
    desk.person.answer(asked, "Friday")

    assert post_saying(desk.person, "I woke.")["thread_id"] == asked["thread_id"]


@pytest.mark.long
def test_one_wait_lasts_over_a_minute(desk, model, client):
    desk.connect(client.name)
    script = model.script("Ask", client.tool("send_message", body="Well?"), client.tool("wait_for_reply"), "So be it.")
    screen = client.start(desk, script)
    asked = post_saying(desk.person, "Well?")

    time.sleep(65)
    desk.person.reply(asked, "Take your time")

    screen.shows("So be it.")
    assert "Take your time" in script.results[1]


def test_a_file_is_attached_from_the_conversations_own_folder_only(desk, model, client):
    desk.connect(client.name, "--grace", 0)
    desk.write(desk.repository / "report.txt", "All green")
    uploads = [client.tool("create_upload", path=each) for each in ("report.txt", str(desk.write("secret", "key")))]
    script = model.script("Report", *uploads, "Done.")
    client.start(desk, script)

    def allow_until_done():
        for asked in open_requests(desk.person):
            desk.person.answer(asked, "Allow")
        return len(script.results) == 2

    eventually(allow_until_done, 60)

    assert [each["name"] for each in desk.person.list_files()["items"]] == ["report.txt"]
    assert f"inside the working folder, {desk.repository}," in script.results[1]
