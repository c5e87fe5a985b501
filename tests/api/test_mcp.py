import json

import pytest
from mcp import MCPError

from tests.support.actor import eventually
from tests.support.mcp_client import ERAS, connected
from tests.support.server import Server

INBOX_TOOLS = {"send_message", "wait_for_reply", "read_thread", "close_question", "close_threads"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("mcp") / "data") as server:
        yield server


@pytest.fixture
def agent(server):
    return server.person.new_agent("Ada")


@pytest.fixture(params=ERAS)
def mcp(request, agent):
    with connected(agent, mode=request.param) as connection:
        yield connection


def size(tools):
    return len(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]).encode())


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_both_eras_are_served_on_one_endpoint(agent, mode, version):
    with connected(agent, mode=mode) as mcp:
        assert mcp.client.protocol_version == version
        assert 0 < len(mcp.client.instructions) < 2048


def test_tools_are_small_plain_and_honestly_annotated(mcp):
    tools = {tool.name: tool for tool in mcp.tools()}

    assert INBOX_TOOLS | {"create_post", "list_posts", "get_discussion", "undo_close"} <= set(tools)
    assert size(tools.values()) < 32_000
    for tool in tools.values():
        assert 0 < len(tool.description) < 2048
        assert tool.input_schema["type"] == "object"
        assert not {"anyOf", "oneOf", "allOf"} & set(tool.input_schema)
        assert "$ref" not in json.dumps(tool.input_schema)
        assert len(json.dumps(tool.input_schema)) < 5000
    assert tools["wait_for_reply"].annotations.read_only_hint
    assert tools["send_message"].annotations.destructive_hint is False


def test_the_inbox_set_offers_five_tools_and_no_more(agent):
    with connected(agent, "/mcp?tools=inbox") as mcp:
        assert {tool.name for tool in mcp.tools()} == INBOX_TOOLS
        assert size(mcp.tools()) < 6000
        with pytest.raises(MCPError, match="Unknown tool"):
            mcp.call("list_projects")


def test_a_request_id_holds_across_mcp_and_http(mcp, agent):
    result = mcp.start("send_message", body="Hi", request_id="r1").result()

    assert json.loads(result.content[0].text) == result.structured_content
    assert agent.send_message(body="Hi", request_id="r1") == result.structured_content | {"replayed": True}


def test_values_that_arrive_as_json_strings_are_read_but_text_stays_text(mcp):
    questions = json.dumps([{"prompt": "true", "options": '["1", "2"]', "stopped": "true"}])

    sent = mcp.call("send_message", body='["a"]', subject="null", questions=questions, needs_human_input="false")

    read = mcp.call("read_thread", thread_id=sent["thread_id"], limit="5")
    [post] = read["items"]
    assert (read["thread"]["title"], post["body"], post["questions"][0]["stopped"]) == ("null", '["a"]', True)
    assert [option["label"] for option in post["questions"][0]["options"]] == ["1", "2"]


def test_a_refusal_is_a_tool_error_that_starts_with_its_code(mcp):
    assert mcp.refusal("send_message", body="Hi", colour="red").startswith("validation_error: colour")
    assert mcp.refusal("read_thread", thread_id="missing").startswith("not_found: ")
    assert mcp.refusal("send_message", body="x" * 100_001).startswith("too_large: ")


def test_codexs_thread_id_is_the_default_agent_session(mcp):
    first, second = (mcp.call("send_message", body="Hi", meta={"threadId": "codex-1"}) for _ in range(2))
    own = mcp.call("send_message", body="Hi", agent_session="mine", meta={"threadId": "codex-1"})

    assert first["thread_id"] == second["thread_id"] != own["thread_id"]
    assert len(mcp.call("read_thread", meta={"threadId": "codex-1"})["items"]) == 1


def test_a_wait_with_only_a_threads_cursor_watches_that_thread_under_codex_too(server, agent, mcp):
    thread = server.person.assign(agent)
    cursor = agent.claim()["cursor"]
    server.person.reply(thread, "And this")

    waited = mcp.call("wait_for_reply", cursor=cursor, timeout_seconds=0, meta={"threadId": "codex-1"})

    assert waited["reply"]["body"] == "And this"


@pytest.mark.parametrize("tool", ["get_post", "read_thread"])
@pytest.mark.parametrize("unit", ["word ", '"\\\n', "😀"])
def test_results_stay_under_60000_characters_and_nothing_is_out_of_reach(agent, tool, unit):
    body = unit * (100_000 // len(unit.encode()))
    sent = agent.send_message(body=body)
    agent.reply(sent, body)

    def call(name, **arguments):
        result = mcp.start(name, **arguments).result()
        assert len(result.model_dump_json()) < 60_000
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    with connected(agent) as mcp:
        page = call("read_thread", thread_id=sent["thread_id"])
        [post] = page["items"]
        text = post["body"]
        while post["next_offset"]:
            more = call(tool, post_id=post["post_id"], offset=post["next_offset"])
            post = more.get("post") or more["items"][0]
            text += post["body"]
        assert text == body
        assert call("read_thread", thread_id=sent["thread_id"], cursor=page["next_cursor"])["items"][0]["seq"] == 2


def test_a_trailing_slash_works_without_a_redirect(agent):
    with connected(agent, "/mcp/") as mcp:
        assert mcp.call("send_message", body="Hi")["new_thread"]
    assert rpc(agent, "ping", path="/mcp/").status_code == 200


def test_a_client_that_stays_connected_across_a_restart_joins_the_same_thread(server, mcp):
    before = mcp.call("send_message", body="One", agent_session="s")
    server.restart()

    assert mcp.call("send_message", body="Two", agent_session="s")["thread_id"] == before["thread_id"]


def rpc(actor, method, params=None, path="/mcp", id=1, **headers):
    message = {"jsonrpc": "2.0", "method": method, "params": params or {}} | ({"id": id} if id else {})
    headers = {"accept": "application/json, text/event-stream", "content-type": "application/json"} | headers
    return actor.request("POST", path, content=json.dumps(message), headers=headers)


def test_the_transport_is_stateless_json(agent):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "old", "version": "1"}}

    initialized = rpc(agent, "initialize", hello)

    assert initialized.json()["result"]["protocolVersion"] == "2025-06-18"
    assert "mcp-session-id" not in initialized.headers
    assert rpc(agent, "notifications/initialized", id=None).status_code == 202
    assert [agent.request(method, "/mcp").status_code for method in ("GET", "DELETE")] == [405, 405]


def test_a_hosted_clients_origin_is_no_obstacle_to_its_token_and_no_substitute_for_one(box, agent):
    hosted = {"origin": "https://assistant.example"}

    assert rpc(agent, "ping", **hosted).status_code == 200
    assert box.request("POST", "/mcp", json={}, headers=hosted).status_code == 401
    assert agent.request("GET", "/api/profile", headers=hosted).status_code == 403


def test_text_that_is_not_unicode_is_a_validation_error(agent):
    result = rpc(agent, "tools/call", {"name": "send_message", "arguments": {"body": "\ud800"}}).json()["result"]

    assert result["content"][0]["text"].startswith("validation_error: body")


def test_a_send_over_mcp_also_makes_at_most_four_storage_calls(box):
    agent = box.person.new_agent("Ada")
    agent.send_message(body="One", thread="x")

    with box.storage_calls() as calls:
        answer = rpc(
            agent,
            "tools/call",
            {"name": "send_message", "arguments": {"body": "Two", "thread": "x", "request_id": "r"}},
        )

    assert answer.json()["result"]["structuredContent"]["new_thread"] is False
    assert len(calls) <= 4


def test_one_agent_saves_a_memory_and_another_finds_it_branches_and_mentions_the_person(server):
    person = server.person.new_person("Robin")
    agent, other_agent = person.new_agent("Ada"), person.new_agent("Bo")
    with connected(agent) as first, connected(other_agent) as second:
        file_id = first.call("create_upload", name="retry.md", text="Back off, with jitter.")["file_id"]
        first.call(
            "create_topic", title="Webhook retries", body="See the file.", tags='["memory"]', attachment_ids=[file_id]
        )

        [hit] = eventually(lambda: second.call("search", query="webhook", tag="memory")["items"])
        [attachment] = second.call("get_post", post_id=hit["post_id"])["post"]["attachments"]
        assert second.call("get_file", file_id=attachment["file_id"])["text"] == "Back off, with jitter."
        branch = second.call("create_subthread", parent_post_id=hit["post_id"], title="How long?")["thread"]
        [human] = [each for each in second.call("list_participants")["items"] if each["kind"] == "human"]
        second.call("create_post", thread_id=branch["thread_id"], body="A day?", mentions=[human])

        eventually(lambda: person.section(branch) == "new")
        person.settle(person.list_mentions()["items"][0], "A day")

        assert second.call("get_discussion", thread_id=branch["thread_id"])["conclusion"]["conclusion"] == "A day"


def test_each_caller_is_offered_only_the_tools_that_it_may_use(server, mcp):
    with connected(server.person) as own:
        for_people, for_agents = ({tool.name for tool in each.tools()} for each in (own, mcp))

    assert for_agents - for_people == {"claim_work", "extend_work", "finish_work"}
    assert not for_agents & {"settle_discussion", "delete_file", "set_archived", "list_inbox"}


def test_an_agent_that_can_only_read_is_not_offered_writing(server):
    sam = server.person.new_person("Sam")
    group_id = server.person.new_group()
    server.person.set_member(group_id=group_id, person_id=sam.id, role="reader")

    with connected(sam.new_agent("Cy", group_ids=[group_id])) as mcp:
        offered = {tool.name for tool in mcp.tools()}

    assert offered & {"get_profile", "search", "mark_seen", "send_message"} == {"get_profile", "search", "mark_seen"}


def test_tools_that_end_or_replace_something_say_so(mcp):
    destructive = {tool.name for tool in mcp.tools() if tool.annotations.destructive_hint}

    assert destructive == {"cancel_work", "close_question", "close_threads", "edit_post", "update_thread"}


@pytest.mark.parametrize("path", ["openid-configuration", "oauth-protected-resource/other", "anything"])
def test_a_well_known_path_that_is_not_served_is_not_found(box, path):
    for accept in ("application/json", "text/html"):
        assert box.request("GET", f"/.well-known/{path}", headers={"accept": accept}).status_code == 404


def test_a_post_and_a_thread_with_every_field_at_its_limit_fit_in_a_result(server, agent):
    person = server.person

    def fits(tool, **arguments):
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        response = agent.request("POST", "/mcp", json=request, headers={"accept": "application/json"})
        assert len(response.text) < 60_000
        return response.json()["result"]["structuredContent"]

    quotes, escapes = '"' * 118, "\x01" * 2000
    questions = [{"prompt": "?", "multiple": True, "options": [f"{n:02}{'x' * 198}" for n in range(20)]}] * 3
    post = agent.create_topic(
        body="x" * 100_000,
        description=escapes,
        tags=[f"{n:02}{quotes}" for n in range(20)],
        questions=questions,
        mentions=[person.new_agent(f"{n:02}{quotes}").mention for n in range(50)],
        attachment_ids=[agent.create_upload(name='"' * 255, text="x")["file_id"] for _ in range(20)],
        assignee=agent.id,
    )["post"]
    agent.finish(agent.claim(), summary=escapes)
    picks = [{"post_id": post["post_id"], "key": f"q{n}", "choices": questions[0]["options"]} for n in (1, 2, 3)]
    person.create_post(thread_id=post["thread_id"], answers=picks)

    page = fits("read_thread", thread_id=post["thread_id"])

    assert page["items"][0]["questions"] == person.posts(post)[0]["questions"]
    assert "get_discussion" in page["shortened"]
    assert fits("get_discussion", thread_id=post["thread_id"])["thread"]["description"] == escapes
    assert fits("get_post", post_id=post["post_id"])["post"]["next_offset"]
    assert fits("get_post", **{"x" * 100_000: 1})["error"]["code"] == "validation_error"
