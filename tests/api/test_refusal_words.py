"""People are refused in the app's words, and programs in the API's."""

import ast
import re
from datetime import UTC, datetime, timedelta
from functools import cache

import pytest
from pydantic import create_model

from registry import all_operations
from tests.support.actor import Actor, refused, sign_in
from tests.support.box import TEMPLATE
from tests.support.oauth import App
from threadbox.api.arguments import Arguments
from threadbox.common.errors import Refusal, invalid
from threadbox.common.times import require_ahead

API_WORDS = re.compile(
    r"[a-z]_[a-z{]|\w=|\bin clear\b|\b(?:JSON|UTF-8|Unicode|PUT|Bearer|base64|null|cursor|arguments?|request id)\b"
    r"|\b(?:Input|List|String|Value|Dictionary) should\b|\bUTC\b|\d{4}-\d\d-\d\d|%[YdS]|isoformat"
)
NO_SUBJECT = re.compile(r"(?:Is|Are|Has|Needs|Holds|Goes|Given|Required)\b")
WORDS_AT = {
    **dict.fromkeys(["not_found", "forged", "BadValue", "ValueError", "Rejected", "Unacceptable"], 0),
    "Refusal": 1,
    "invalid": 1,
    "require_fits": 3,
}
"""Whatever refuses, and which of its arguments is read by everybody."""


def wordings(expression, assigned):
    """Every text that can end up in the expression, as far as its own file shows."""
    match expression:
        case ast.Constant(str(text)):
            yield re.sub(r"{\w+(?::,)?}", "{}", text)
        case ast.Dict(keys, values):
            for key, value in zip(keys, values, strict=True):
                # Without a key it is **dict.fromkeys(keys, words).
                yield from wordings(value if key else getattr(value, "args", [value])[-1], assigned)
        case ast.JoinedStr(parts):
            yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in parts)
            for part in parts:
                if isinstance(part, ast.FormattedValue):
                    yield from (f"… {each}" for each in wordings(part, assigned))
        case ast.Name(name):
            others = {each: values for each, values in assigned.items() if each != name}
            for value in assigned.get(name, []):
                yield from wordings(value, others)
        case ast.Call(ast.Attribute(_, "isoformat")):
            yield "isoformat"
        case ast.Call(ast.Attribute(ast.Name("provider_requests"), _)):
            yield "A provider's answer"
        case ast.Subscript(value) | ast.Attribute(value):
            yield from wordings(value, assigned)
        case _:
            for child in ast.iter_child_nodes(expression):
                yield from wordings(child, assigned)


def assignments(nodes):
    found = {}
    for node in nodes:
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            found.setdefault(node.targets[0].id, []).append(node.value)
    return found


def words_for_everybody(source):
    """Yields each refusal's line and words."""
    module = ast.parse(source)
    functions = [each for each in ast.walk(module) if isinstance(each, ast.FunctionDef)]
    for function in functions:
        assigned = assignments(module.body) | assignments(ast.walk(function))
        for call in (each for each in ast.walk(function) if isinstance(each, ast.Call)):
            name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
            if name in WORDS_AT:
                given = [each.value for each in call.keywords if each.arg in ("words", "problem", "remedy")]
                for text in wordings((given or call.args[WORDS_AT[name] :])[0], assigned):
                    is_a_problem = name in ("invalid", "BadValue", "ValueError")
                    yield call.lineno, invalid("name", text).words if is_a_problem else text


def is_plain(words):
    return not (API_WORDS.search(words) or NO_SUBJECT.match(words))


def test_no_refusal_has_the_apis_words_in_what_everybody_reads():
    folders = ("layers", "functions", "scripts/threadbox_host")
    found = [
        (f"{path.relative_to(TEMPLATE.root)}:{line}", words)
        for folder in folders
        for path in (TEMPLATE.root / folder).rglob("*.py")
        for line, words in words_for_everybody(path.read_text())
    ]

    assert len(found) > 200
    assert [each for each in found if not is_plain(each[1])] == []


@pytest.mark.parametrize(
    "body",
    [
        'raise Refusal("busy", "Try again with the same request_id.")',
        'said = "Call cancel_work."; raise errors.Refusal("busy", f"No. {said}")',
        'raise invalid("until", f"it is now {now:%Y-%m-%dT%H:%M:%SZ}.")',
        'raise invalid("until", f"it is now {now.isoformat()}.")',
        'raise invalid("channel", "is not paired.")',
        'raise ValueError("name quiet hours in clear")',
    ],
)
def test_that_check_finds_what_it_looks_for(body):
    assert not all(is_plain(words) for _, words in words_for_everybody(f"def refuse():\n    {body}"))


def test_whatever_is_wrong_with_an_argument_is_said_in_a_plain_sentence():
    junk = ["", " ", "\ud800", "a\nb", "x" * 20_000, -1, 0.5, 10**30, "1999-01-01T00:00:00Z", "2030-01-01T00:00"]
    junk += [[], [None], [{}], ["a"] * 501, {"a": 1}]
    said = set()
    for operation in all_operations().values():
        for name in [*operation.arguments.model_fields, "no_such_name"]:
            for value in junk:
                try:
                    only(operation.arguments, name).read({name: value})
                except Refusal as refusal:
                    said.add(refusal.words)

    assert len(said) > 100
    assert [words for words in said if not (is_plain(words) and re.fullmatch(r"[A-Z“].*\.", words))] == []


@cache
def only(arguments, name):
    """That argument alone, since only the first problem is told."""
    field = arguments.model_fields.get(name)
    return create_model("Only", __base__=Arguments, **{name: (field.annotation, field)} if field else {})


class Browser(Actor):
    def __init__(self, person):
        super().__init__(person.place, sign_in(person.place, person.create_sign_in_link()["link"]))

    def request(self, method, path, headers=None, **options):
        headers = {"cookie": self.token, "origin": self.place.url, **(headers or {})}
        return self.place.request(method, path, headers=headers, **options)


def told(person, operation, code, field, **arguments):
    """What their browser is told, and what their script is."""
    messages = []
    for caller in (Browser(person), person):
        with refused(code, field) as refusal:
            caller.call(operation, **arguments)
        messages.append(refusal.value.message)
    return messages


def test_quiet_hours_of_no_length(person):
    hours = {"start": "22:00", "end": "22:00"}

    in_the_app, in_a_script = told(person, "update_profile", "validation_error", "quiet_hours", quiet_hours=hours)

    assert in_the_app == "The quiet hours cannot start and end at the same time. Change one, or turn them off."
    assert re.fullmatch(r"quiet_hours: .*name quiet_hours in clear\.", in_a_script)


def test_too_many_tags(person):
    tags = [f"tag {number}" for number in range(21)]

    in_the_app, in_a_script = told(person, "create_topic", "validation_error", "tags", body="Hi", tags=tags)

    assert in_the_app == "There can be at most 20 tags. Remove some."
    assert re.fullmatch(r"tags: \w+ should have at most 20 items.*", in_a_script)


def test_a_snooze_until_a_time_that_has_passed(person, agent):
    snooze = {"thread_id": agent.send_message(body="Hi")["thread_id"], "until": "2020-01-01T09:00:00Z"}

    in_the_app, in_a_script = told(person, "snooze_thread", "validation_error", "until", **snooze)

    assert in_the_app.startswith("That time has passed.")
    assert is_plain(in_the_app)
    assert re.fullmatch(r"until: is in the past\. It is now \d{4}-.*Z\.", in_a_script)


def test_a_person_is_told_the_time_in_their_own_zone():
    now = datetime(2030, 1, 31, 14, 5, tzinfo=UTC)

    with pytest.raises(Refusal) as refusal:
        require_ahead(now - timedelta(hours=1), now, "until", "America/New_York")

    assert refusal.value.words == "That time has passed. It is now 09:05 in America/New York. Choose a later one."


def test_a_thread_that_has_gone(person):
    assert told(person, "get_discussion", "not_found", "thread_id", thread_id="gone") == [
        "That thread is no longer there.",
        "There is no such thread. Check thread_id.",
    ]


def test_a_setting_is_called_by_its_label_in_the_form(person):
    settings = {"bot_token": "123456789:abcdefghijklmnopqrstuvwxyzabcdefghi", "api_url": "ftp://127.0.0.1"}

    in_the_app, in_a_script = told(
        person, "set_channel", "validation_error", "settings.api_url", channel="telegram", settings=settings
    )

    assert in_the_app.startswith("“API address” must be ")
    assert in_a_script.startswith("settings.api_url: must be ")


def test_a_failure_mentions_request_ids_only_to_programs(person, monkeypatch):
    monkeypatch.setattr("commands.accounts.update_profile.profile_view", lambda caller: 1 / 0)

    in_the_app, in_a_script = told(person, "update_profile", "internal_error", None, name="Robin")

    assert in_the_app == "Threadbox failed. It is safe to try again."
    assert "same request_id" in in_a_script


def test_a_browser_whose_cookie_has_expired_is_not_told_about_headers(box):
    def said(**headers):
        return box.request("GET", "/api/profile", headers=headers).json()["error"]["message"]

    assert said(**{"sec-fetch-site": "same-origin"}) == "Sign in first."
    assert "Authorization: Bearer" in said()


def test_restricting_an_app_to_no_group(person):
    form = {"decision": "Allow", "restricted": "true"}

    page = Browser(person).request("POST", App(person).address(), data=form, headers={"accept": "text/html"})

    assert page.status_code == 422
    assert "<p>Go back and choose a group, or do not restrict the agent.</p>" in page.text


def test_what_an_app_did_wrong_is_folded_away_for_its_developer(person):
    page = Browser(person).request("GET", App(person).address(code_challenge=""), headers={"accept": "text/html"})

    shown, _, folded = page.text.partition("<details>")
    assert ("code_challenge" in shown, "code_challenge" in folded) == (False, True)
