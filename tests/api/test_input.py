import json

import pytest

from tests.support.actor import OPERATIONS, refused

FAMILY = "👨‍👩‍👧‍👦"
JUNK = [
    None,
    "",
    " ",
    "\ud800",
    "\x00",
    "x" * 3000,
    "²",
    -1,
    1e99,
    10**30,
    True,
    [],
    [None],
    ["\ud800"],
    [{}],
    {"a": 1},
]


@pytest.mark.parametrize("blank", [None, ""])
def test_null_and_empty_mean_omitted(person, agent, blank):
    optional = ["request_id", "reply_to", "task_id", "client", "agent_session", "project", "subject", "group_id"]

    sent = agent.send_message(body="Hi", questions=blank, needs_human_input=blank, **dict.fromkeys(optional, blank))

    assert sent["new_thread"]
    assert len(person.rows(project=blank, cursor=blank, section=blank)) == 1


@pytest.mark.parametrize(
    "text",
    ["null", "42", '["a"]', '{"a": 1}', "  spaced\r\n\tout  \n", "Cafe\u0301", "\x00\x1b[31m", "\ufeffBOM", FAMILY],
)
def test_text_stays_exactly_the_text_that_was_sent(box, agent, text):
    sent = agent.send_message(body=text, questions=[{"prompt": text, "options": [text]}])
    box.restart()

    [post] = agent.posts(sent)

    assert [post["body"], post["questions"][0]["prompt"], post["questions"][0]["options"][0]["label"]] == [text] * 3


def test_titles_and_previews_are_cut_between_whole_characters(person, agent):
    row = person.row(agent.send_message(body=FAMILY * 200))

    for shown in (row["title"], row["preview"]):
        assert shown.startswith(FAMILY)
        assert shown.replace(FAMILY, "") == "…"


@pytest.mark.parametrize(
    ("arguments", "code", "field"),
    [
        ({"body": "Hi", "colour": None}, "validation_error", "colour"),
        ({"body": "Hi", "author": "somebody"}, "validation_error", "author"),
        ({}, "validation_error", "body"),
        ({"body": " \n"}, "validation_error", "body"),
        ({"body": 7}, "validation_error", "body"),
        ({"body": "\ud83d"}, "validation_error", "body"),
        ({"body": "Hi", "subject": "\udc00"}, "validation_error", "subject"),
        ({"body": "Hi", "subject": "x" * 201}, "validation_error", "subject"),
        ({"body": "Hi", "project": "a\nb"}, "validation_error", "project"),
        ({"body": "Hi", "group_id": "g_none"}, "not_found", "group_id"),
        ({"body": "é" * 50_001}, "too_large", "body"),
        ({"body": "\x01" * 60_000}, "too_large", "body"),
        ({"body": "x" * 2_000_000}, "too_large", "body"),
        ({"questions": [{"prompt": "?"}] * 11}, "validation_error", "questions"),
        ({"questions": [{"prompt": "?" * 2000}] * 10}, "too_large", "questions"),
        ({"questions": "[broken"}, "validation_error", "questions"),
        ({"questions": [{"prompt": "?", "key": "a"}] * 2}, "validation_error", "questions"),
        ({"questions": [{"options": ["A"]}]}, "validation_error", "questions.0.prompt"),
        ({"questions": [{"prompt": "?", "options": ["A", "A"]}]}, "validation_error", "questions.0.options"),
        ({"questions": [{"prompt": "?", "recommended": "B"}]}, "validation_error", "questions.0.recommended"),
    ],
)
def test_bad_input_is_refused_by_name_and_stores_nothing(box, agent, arguments, code, field):
    before = box.items()

    with refused(code, field) as refusal:
        agent.send_message(**arguments)

    assert field in refusal.value.message or code == "too_large"
    assert box.items() == before


def test_a_body_of_exactly_the_limit_is_stored_whole(agent):
    body = 'é\n"' * 25_000

    assert agent.posts(agent.send_message(body=body))[0]["body"] == body


@pytest.mark.parametrize(
    "content", [b"{", b"[]", b"null", b'{"body": "\xff"}', b"[" * 100_000, b'{"body": 1' + b"0" * 5000 + b"}"]
)
def test_a_request_that_is_not_a_json_object_is_refused(agent, content):
    response = agent.request("POST", "/api/messages", content=content)

    assert (response.status_code, response.json()["error"]["code"]) == (422, "validation_error")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_as_windows_saves_it_is_read_like_any_other(agent, encoding):
    sent = agent.request("POST", "/api/messages", content='{"body": "Grüße"}\r\n'.encode(encoding)).json()

    assert agent.posts(sent)[0]["body"] == "Grüße"


@pytest.mark.parametrize(
    "query", ["limit=101", "limit=0", "limit=x", "limit=1&limit=2", "project=%FF", "cursor=e30", "x=1"]
)
def test_a_bad_query_string_is_refused_by_name(person, query):
    error = person.request("GET", f"/api/inbox/threads?{query}").json()["error"]

    assert (error["code"], error["field"]) == ("validation_error", query.partition("=")[0])


@pytest.mark.parametrize("name", OPERATIONS)
@pytest.mark.slow
def test_no_junk_in_any_argument_of_any_operation_is_a_server_error(box, person, agent, name):
    box.stream_is_held = True
    method, path, operation = OPERATIONS[name]
    asked = agent.ask()
    real = asked | {"body": "Hi", "name": "N", "agent_id": agent.id, "timeout_seconds": 0, "thread_ids": ["x"]}
    body = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
    arguments = [each["name"] for each in operation["parameters"] if each["in"] != "header"] + [
        *body.get("properties", [])
    ]
    good = {each: real[each] for each in arguments if each in real and each not in ("cursor", "questions", "project")}

    for argument in [each for each in [*arguments, "\ud800"] if each != "timeout_seconds"]:
        for junk in JUNK:
            given, url = good | {argument: junk}, path
            for each in [each for each in arguments if f"{{{each}}}" in path]:
                url = url.replace(f"{{{each}}}", _escaped(given.pop(each, "x")) or "x")
            query = "&".join(f"{_escaped(key)}={_escaped(value)}" for key, value in given.items())
            response = (
                person.request("GET", f"{url}?{query}")
                if method == "GET"
                else person.request("POST", url, content=json.dumps(given))
            )
            assert response.status_code < 500, (argument, junk)
            assert response.status_code != 422 or response.json()["error"]["field"]


def _escaped(value):
    return "".join(f"%{byte:02X}" for byte in str(value).encode(errors="surrogatepass"))
