"""threadbox mcp, through the official client."""

import json
import os
import time
from contextlib import contextmanager

import httpx2
import psutil
import pytest

from tests.support.actor import eventually
from tests.support.laptop import Laptop
from tests.support.mcp_client import ERAS, connected, started
from tests.support.network_between import OFTEN_PINGING
from tests.support.server import THREADBOX


@pytest.fixture
def agent(person):
    return person.new_agent("Codex")


@contextmanager
def local_mcp(laptop, actor, *flags, url=None, **options):
    env = laptop.env | {"THREADBOX_URL": url or actor.place.url, "THREADBOX_TOKEN": actor.token}
    with started([THREADBOX, "mcp", *flags], env, **{"cwd": laptop.repository} | options) as mcp:
        yield mcp


def outcome(call):
    return call.result(timeout=30).structured_content


@pytest.mark.parametrize("era", ERAS)
def test_it_has_the_servers_tools_results_and_refusals(laptop, agent, era):
    with local_mcp(laptop, agent, mode=era) as local, connected(agent, mode=era) as remote:
        here, there = ({tool.name: tool for tool in each.tools()} for each in (local, remote))
        sent = local.call("send_message", body="Hello ✓", request_id="one", meta={"threadId": "codex-7"})

        assert {name for name in here | there if here[name] != there[name]} == {
            "wait_for_reply",
            "claim_work",
            "create_upload",
        }
        assert local.client.instructions == remote.client.instructions
        assert (sent["agent_session"], sent["replayed"]) == ("codex-7", False)
        assert remote.call("send_message", body="Hello ✓", request_id="one")["post_id"] == sent["post_id"]
        for tool, arguments in [
            ("get_post", {"post_id": "none"}),
            ("wait_for_reply", {"timeout_seconds": "soon"}),
            ("wait_for_reply", {"thread_id": ["a"]}),
            ("wait_for_reply", {}),
        ]:
            assert local.refusal(tool, **arguments) == remote.refusal(tool, **arguments)


def test_with_a_persons_token_it_acts_as_their_agent_and_can_offer_five_tools(laptop, person):
    with local_mcp(laptop, person, "--as", "Editor", "--tools", "inbox") as mcp:
        sent = mcp.call("send_message", body="Hello")

        assert len(mcp.tools()) == 5
    author = person.posts(sent)[0]["author"]
    assert (author["kind"], author["name"]) == ("agent", "Editor")


@pytest.mark.parametrize("watched", ["thread_id", "agent_session", "cursor"])
def test_a_wait_asks_nothing_while_nothing_happens(laptop, person, agent, network, watched):
    sent = agent.ask()
    laptop.env |= OFTEN_PINGING
    with local_mcp(laptop, agent, url=network.url) as mcp:
        waiting = mcp.start("wait_for_reply", **{watched: sent[watched]})
        assert network.falls_quiet()

        person.answer(sent, "Yes")

        assert outcome(waiting)["reply"]["answers"][0]["choices"] == ["Yes"]
    eventually(lambda: person.section(sent) == "quiet")


@pytest.mark.long
def test_a_wait_outlasts_the_servers_limit_and_shows_progress(laptop, person, agent):
    sent, progress = agent.ask(), []

    async def note(seconds, *_):
        progress.append(seconds)

    with local_mcp(laptop, agent) as mcp:
        waiting = mcp.start("wait_for_reply", thread_id=sent["thread_id"], on_progress=note)
        time.sleep(27)
        person.answer(sent, "Yes")

        assert outcome(waiting)["status"] == "replied"
    assert max(progress) > 19


def test_waits_that_run_out_say_waiting_and_share_one_socket(laptop, agent, network):
    cursor = agent.ask()["cursor"]
    with local_mcp(laptop, agent, "--longest-wait", 1, url=network.url) as mcp:
        for seconds in (None, "0.5", 9999):
            waited = mcp.call("wait_for_reply", cursor=cursor, timeout_seconds=seconds)
            assert waited["status"] == "waiting"

    assert network.paths.count("/api/sockets") == 1


def test_a_cancelled_wait_takes_no_reply(laptop, person, agent, network):
    sent = agent.ask()
    with local_mcp(laptop, agent, url=network.url) as mcp:
        waiting = mcp.start("wait_for_reply", thread_id=sent["thread_id"])
        network.has_a_socket()
        waiting.cancel()
        eventually(lambda: not network.sockets)

        person.answer(sent, "Yes")

        eventually(lambda: person.section(sent) == "sent")
        assert agent.wait_for_reply(thread_id=sent["thread_id"], peek=True)["unread"]


def test_two_waits_at_once_each_get_their_own_answer(laptop, person, agent):
    first, second = agent.ask(), agent.ask()
    with local_mcp(laptop, agent) as mcp:
        waits = [mcp.start("wait_for_reply", thread_id=each["thread_id"]) for each in (first, second)]
        person.answer(second, "No")
        assert (outcome(waits[1])["thread_id"], waits[0].done()) == (second["thread_id"], False)
        person.answer(first, "Yes")

        assert outcome(waits[0])["reply"]["answers"][0]["choices"] == ["Yes"]


def test_45_open_waits_hold_up_no_other_call(laptop, person, agent, network):
    sent = agent.ask()
    with local_mcp(laptop, agent, url=network.url) as mcp:
        waits = [mcp.start("wait_for_reply", thread_id=sent["thread_id"]) for _ in range(45)]

        eventually(lambda: len(network.sockets) == 45, 60)

        # Other calls would queue behind waits that each held one of the pool's 40 threads.
        [process] = [each for each in psutil.Process().children() if "mcp" in each.cmdline()]
        assert process.num_threads() < 40
        assert (mcp.call("get_profile")["name"], any(each.done() for each in waits)) == ("Codex", False)
        person.answer(sent, "Yes")
        assert {outcome(each)["status"] for each in waits} == {"replied"}


def test_a_wait_ends_when_its_agent_is_revoked(laptop, person, agent, network):
    sent = agent.ask()
    with local_mcp(laptop, agent, url=network.url) as mcp:
        waiting = mcp.start("wait_for_reply", thread_id=sent["thread_id"])
        network.has_a_socket()

        person.revoke_agent(agent_id=agent.id)

        assert outcome(waiting)["error"]["code"] == "unauthenticated"


def test_work_is_awaited_on_the_socket_and_a_repeated_claim_does_not_wait(laptop, person, agent, network):
    with local_mcp(laptop, agent, url=network.url) as mcp:
        assert mcp.call("claim_work")["round"] is None
        claiming = mcp.start("claim_work", timeout_seconds=50, request_id="mine")
        network.has_a_socket()

        person.create_topic(body="Fix it", assignee=agent.id)

        assert outcome(claiming)["round"]["inputs"][0]["body"] == "Fix it"
        assert outcome(mcp.start("claim_work", timeout_seconds=50, request_id="mine"))["replayed"]


@pytest.mark.slow
def test_what_install_set_up_starts_while_the_server_is_down_and_waits_through_a_restart(own_server):
    laptop = Laptop(own_server.person)
    laptop.connect("cursor")
    entry = json.loads((laptop.home / ".cursor/mcp.json").read_text())["mcpServers"]["threadbox"]
    command = [entry["command"], *entry["args"]]
    with started(command, laptop.env) as mcp:
        tools, sent = mcp.tools(), mcp.call("send_message", body="Well?")
    own_server.kill()

    with started(command, laptop.env) as mcp:
        assert mcp.tools() == tools
        assert mcp.refusal("search", query="x").startswith("busy: Threadbox does not answer")
        assert mcp.refusal("wait_for_reply", cursor=sent["cursor"], timeout_seconds=1).startswith("busy")
        waiting = mcp.start("wait_for_reply", cursor=sent["cursor"])
        own_server.start()
        own_server.person.reply(sent, "Go on")

        assert outcome(waiting)["reply"]["body"] == "Go on"
    laptop.close()


def test_a_file_is_attached_by_its_path_once(laptop, person, agent):
    content = os.urandom(700_000)
    path = laptop.write(laptop.repository / "shots" / "écran 1.png", content)
    (laptop.repository / "latest").symlink_to(path)
    (laptop.repository / "empty").touch()
    with local_mcp(laptop, agent) as mcp:
        made, again = (mcp.call("create_upload", path="shots/écran 1.png", request_id="shot") for _ in range(2))
        others = [mcp.call("create_upload", path=each) for each in (str(path), "latest", "empty")]
        sent = mcp.call("send_message", attachment_ids=[each["file_id"] for each in (made, *others)])

    [first, *rest] = person.posts(sent)[0]["attachments"]
    assert (first["name"], first["media_type"], again["file_id"]) == ("écran 1.png", "image/png", made["file_id"])
    assert httpx2.get(person.get_file(file_id=made["file_id"])["download_url"], trust_env=False).content == content
    assert [each["size"] for each in rest] == [700_000, 700_000, 0]


def test_no_path_reads_anything_but_a_file_in_the_working_folder(laptop, person, agent):
    secret, here = laptop.write("secret", "key"), laptop.repository
    laptop.write(laptop.root / "shop-next-door" / "file", "key")
    (here / "link").symlink_to(secret)
    (here / "folder-link").symlink_to(laptop.home)
    (here / "loop").symlink_to(here / "loop")
    os.mkfifo(here / "pipe")
    with (here / "huge").open("wb") as huge:
        huge.truncate(50 * 2**20 + 1)
    outside = [str(secret), "../home/secret", "link", "folder-link/secret", "../shop-next-door/file"]
    with local_mcp(laptop, agent) as mcp:
        assert all("inside the working folder" in mcp.refusal("create_upload", path=each) for each in outside)
        for path in ["pipe", ".", ".git", "loop", "missing", "~/secret", "a\0b", 7]:
            assert mcp.refusal("create_upload", path=path).startswith("validation_error: path: ")
        assert mcp.refusal("create_upload", path="huge").startswith("too_large")
        assert "beside it" in mcp.refusal("create_upload", path="huge", text="x")
    with local_mcp(laptop, agent, cwd=laptop.home) as mcp:
        assert "whole home folder" in mcp.refusal("create_upload", path="secret")

    assert person.list_files()["items"] == []
