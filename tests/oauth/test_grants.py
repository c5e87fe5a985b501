"""Codes, tokens and consent, step by step."""

import json
import re
from html import unescape

import pytest

from tests.fakes.loopback import Fake
from tests.support.actor import Actor, refused, sign_in
from tests.support.mcp_client import call_over_http
from tests.support.oauth import REDIRECT, App, answer_in, register
from tests.support.terminal import run_in_box
from tests.support.times import later


@pytest.fixture
def app(person):
    return App(person)


def error_of(response):
    assert response.status_code in (400, 401)
    return response.json()["error"]


def test_a_401_leads_to_both_documents(box):
    challenge = box.request("POST", "/mcp").headers["www-authenticate"]

    resource = box.request("GET", re.search('resource_metadata="(.+?)"', challenge)[1]).json()
    server = box.request("GET", f"{resource['authorization_servers'][0]}/.well-known/oauth-authorization-server").json()

    assert (resource["resource"], server["issuer"], server["code_challenge_methods_supported"]) == (
        f"{box.url}/mcp",
        box.url,
        ["S256"],
    )


def test_allow_and_deny_both_answer_with_the_state_and_the_issuer(box, person, app):
    denied = answer_in(app.consent({"decision": "Deny"}))
    assert (denied["error"], "code" in denied, person.list_agents()["items"]) == ("access_denied", False, [])

    for answer in (denied, answer_in(app.consent())):
        assert (answer["state"], answer["iss"], answer["from"]) == ("a&b", box.url, "here")


def test_a_grant_is_its_agents_works_only_at_mcp_and_is_stored_as_hashes(box, person, app):
    group_id, home = person.new_group(), person.create_topic(body="Private")["thread"]
    tokens = app.connect(name="Web", restricted="true", group_ids=group_id)
    hosted = Actor(box, tokens["access_token"])
    asked = call_over_http(hosted, "send_message", questions=[{"prompt": "May I?", "options": ["Yes"]}])

    for tool, arguments in [
        (
            "create_post",
            {"thread_id": asked["thread_id"], "answers": [{"post_id": asked["post_id"], "choices": ["Yes"]}]},
        ),
        ("read_thread", {"thread_id": home["thread_id"]}),
    ]:
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        result = hosted.request("POST", "/mcp", json=call, headers={"accept": "application/json"}).json()["result"]
        assert result["content"][0]["text"].startswith(("forbidden", "not_found"))
    with refused("unauthenticated"):
        hosted.get_profile()
    assert (person.posts(asked)[0]["author"]["name"], person.question(asked)["state"]) == ("Web", "open")
    assert not any(
        tokens[each].rpartition(".")[2] in json.dumps(box.items()) for each in ("access_token", "refresh_token")
    )


@pytest.mark.parametrize(
    ("changed", "error"),
    [
        ({"code_verifier": "w" * 43}, "invalid_grant"),
        ({"code_verifier": None}, "invalid_request"),
        ({"redirect_uri": "https://app.example/other"}, "invalid_grant"),
        ({"redirect_uri": None}, "invalid_grant"),
        ({"resource": "https://elsewhere.example/mcp"}, "invalid_target"),
        ({"client_id": "client_unknown"}, "invalid_client"),
        ({"grant_type": "client_credentials"}, "unsupported_grant_type"),
    ],
    ids=str,
)
def test_a_code_is_refused_with_anything_wrong_and_still_works_for_its_client(app, changed, error):
    code = answer_in(app.consent())["code"]

    assert error_of(app.redeem(code, **changed)) == error
    assert app.works(app.redeem(code).json())


def test_another_client_can_use_neither_a_code_nor_a_refresh_token(person, app):
    other, code, tokens = App(person), answer_in(app.consent())["code"], app.connect()

    assert (error_of(other.redeem(code)), error_of(other.refresh(tokens))) == ("invalid_grant", "invalid_grant")
    assert error_of(app.refresh(tokens, resource="https://elsewhere.example/mcp")) == "invalid_target"
    assert app.works(app.refresh(tokens).json())


def test_a_code_expires_and_one_that_is_replayed_ends_what_it_got(app):
    late, code = (answer_in(app.consent())["code"] for _ in range(2))
    tokens = app.redeem(code).json()

    with later(minutes=6):
        assert error_of(app.redeem(late)) == "invalid_grant"
    assert error_of(app.redeem(code)) == "invalid_grant"

    assert (app.works(tokens), error_of(app.refresh(tokens))) == (False, "invalid_grant")


def test_of_two_racing_uses_of_a_code_one_is_refused(box, app):
    code = answer_in(app.consent())["code"]

    with box.interrupted_by(lambda: app.redeem(code)) as first:
        second = app.redeem(code)

    assert (first[0].status_code, error_of(second)) == (200, "invalid_grant")


@pytest.mark.parametrize(
    ("changed", "leads_back"),
    [
        ({"redirect_uri": "https://evil.example/callback?from=here"}, False),
        ({"redirect_uri": REDIRECT + "&more"}, False),
        ({"redirect_uri": "https://app.example:444/callback?from=here"}, False),
        ({"client_id": "client_unknown"}, False),
        ({"resource": "https://elsewhere.example/mcp"}, True),
        ({"code_challenge": None, "code_challenge_method": None}, True),
        ({"code_challenge_method": "plain"}, True),
        ({"code_challenge_method": None}, True),
        ({"response_type": "token"}, True),
    ],
    ids=str,
)
def test_a_wrong_request_gets_no_consent_page_and_no_code(person, app, changed, leads_back):
    for response in (app.page(**changed), app.consent(**changed)):
        links = re.findall('class="button" href="(.+?)"', unescape(response.text))

        assert (response.status_code, "cannot connect" in response.text) == (400, True)
        assert [(each.startswith(f"{REDIRECT}&error="), "iss=" in each) for each in links] == [
            (True, True)
        ] * leads_back
    assert person.list_agents()["items"] == []


def test_only_a_loopback_redirect_may_change_its_port(person):
    app = App(person, redirect_uris=["http://127.0.0.1/done", "http://localhost:80/done"])

    for uri, status in [
        ("http://127.0.0.1:5123/done", 200),
        ("http://localhost:5123/done", 200),
        ("http://127.0.0.1:5123/other", 400),
        ("http://127.0.0.1:80@evil.example/done", 400),
        ("http://127.0.0.1.evil.example/done", 400),
    ]:
        assert app.page(redirect_uri=uri).status_code == status, uri


def test_consent_needs_the_signed_in_person_on_our_own_page(box, person, agent, app):
    cookie, allow = {"cookie": sign_in(box, person.create_sign_in_link()["link"])}, {"decision": "Allow"}

    for headers, status in [
        (cookie | {"origin": "https://app.example"}, 403),
        (cookie | {"origin": "null"}, 403),
        (cookie | {"sec-fetch-site": "cross-site"}, 403),
        ({"authorization": f"Bearer {agent.token}"}, 403),
        ({}, 401),
        (cookie | {"origin": box.url}, 303),
    ]:
        assert box.request("POST", app.address(), headers=headers, data=allow).status_code == status
    assert app.consent({"agent_id": person.new_person("Sam").new_agent("Theirs").id}).status_code == 404
    assert len(person.list_agents()["items"]) == 2


def test_the_page_shows_the_name_as_text_and_the_host_and_cannot_be_framed(person):
    page = App(person, client_name="<b>Claude</b>\u202e\n" + "x" * 500).page()

    assert all(each in page.text for each in ("&lt;b&gt;Claude&lt;/b&gt;", "<strong>app.example</strong>"))
    assert ("\u202e" in page.text, "frame-ancestors 'none'" in page.headers["content-security-policy"]) == (False, True)


def test_an_access_token_lasts_an_hour_and_reusing_a_spent_refresh_token_ends_the_grant(person, app):
    first = app.connect()
    with later(minutes=61):
        second = app.refresh(first).json()
        assert (app.works(first), app.works(second)) == (False, True)

    with later(minutes=63):
        assert error_of(app.refresh(first)) == "invalid_grant"
        assert (app.works(second), error_of(app.refresh(second)), person.list_apps()["items"]) == (
            False,
            "invalid_grant",
            [],
        )


def test_a_token_that_was_spent_long_ago_ends_the_grant_and_a_guess_does_not(person, app):
    first = app.connect()
    latest = app.refresh(app.refresh(first).json()).json()
    guess = f"tbr.{person.id}.{person.list_apps()['items'][0]['app_id'][4:]}.{'0' * 48}"
    assert (error_of(app.refresh({"refresh_token": guess})), app.works(latest)) == ("invalid_grant", True)

    assert (error_of(app.refresh(first)), app.works(latest)) == ("invalid_grant", False)


def test_a_retry_after_lost_answers_locks_nobody_out_however_late(app):
    tokens = app.connect()
    for _ in range(8):
        app.refresh(tokens)

    with later(days=3):
        again = app.refresh(tokens).json()
        assert (app.works(again), app.works(app.refresh(again).json())) == (True, True)


@pytest.mark.parametrize("kept", [0, 1])
def test_two_racing_refreshes_both_work_and_either_can_go_on(box, app, kept):
    tokens = app.connect()

    def refresh_and_use():
        got = app.refresh(tokens).json()
        assert app.works(got)
        return got

    with box.interrupted_by(refresh_and_use) as results:
        results.append(app.refresh(tokens).json())

    assert [*map(app.works, results)] == [True, True]
    assert app.works(app.refresh(results[kept]).json())


def test_settings_shows_the_last_use_and_revoking_the_app_or_its_agent_works_at_once(person, agent, app):
    tokens, others = app.connect(agent_id=agent.id), app.connect(name="Second")
    app.works(tokens)
    tokens = app.refresh(app.refresh(tokens).json()).json()
    listed = {each["agent"]["name"]: each for each in person.list_apps()["items"]}
    assert (bool(listed["Ada"]["used_at"]), listed["Second"]["used_at"], listed["Ada"]["host"]) == (
        True,
        None,
        "app.example",
    )

    person.revoke_app(app_id=listed["Ada"]["app_id"])
    assert (app.works(others), agent.get_profile()["name"]) == (True, "Ada")
    person.revoke_agent(agent_id=listed["Second"]["agent"]["id"])

    for each in (tokens, others):
        assert (app.works(each), error_of(app.refresh(each))) == (False, "invalid_grant")
    assert person.list_apps()["items"] == []


def test_a_client_with_a_secret_must_give_it_and_still_needs_its_verifier(person):
    app = App(person, token_endpoint_auth_method="client_secret_post")
    code = answer_in(app.consent())["code"]

    for changed in ({"client_secret": None}, {"client_secret": "wrong"}):
        assert error_of(app.redeem(code, **changed)) == "invalid_client"
    assert error_of(app.redeem(code, code_verifier=None)) == "invalid_request"
    assert app.works(app.redeem(code).json())


def test_registration_checks_redirects_is_limited_and_expires_unless_it_is_used(box, person, app):
    for uri in (
        "http://app.example/cb",
        "javascript:alert(1)",
        "https://a.example/#x",
        "https://a.example\\@b.example/",
    ):
        assert error_of(register(box, redirect_uris=[uri])) == "invalid_redirect_uri"
    unused, tokens = App(person), app.connect()

    with later(hours=25):
        assert (unused.page().status_code, app.refresh(tokens).status_code) == (400, 200)
        assert [register(box).status_code for _ in range(31)][-2:] == [201, 429]


class Site(Fake):
    def __init__(self):
        super().__init__()
        self.document, self.fetched = {"client_id": f"{self.url}/client.json", "redirect_uris": [REDIRECT]}, 0

    def answer(self, request):
        self.fetched += 1
        return (200, self.document) if request.path != "/moved" else (302, b"", {"location": "/client.json"})


def test_a_metadata_document_must_be_its_own_and_is_fetched_only_for_a_person_through_the_guard(box, person):
    with Site() as site:
        app = App(person, site.document["client_id"])
        assert (box.request("GET", app.address()).status_code, error_of(app.redeem("x")), site.fetched) == (
            401,
            "invalid_client",
            0,
        )
        for client_id, cause in [
            (f"{site.url}/other", "another client"),
            (f"{site.url}/moved", "302"),
            (site.url, "with a path"),
        ]:
            assert cause in App(person, client_id).page().text

        assert app.page().status_code == 200
        assert app.works(app.connect())

        box.options["allow_loopback"], fetched = False, site.fetched
        box.restart()
        assert ("cannot be on loopback" in app.page().text, site.fetched) == (True, fetched)


def test_a_move_keeps_the_agent_and_the_app_can_connect_as_it_again(box, person, app, tmp_path):
    tokens = app.connect(name="Web")
    assert run_in_box(person, "export", tmp_path / "archive.zip").exit_code == 0

    moved = box.start_anew()
    assert run_in_box(moved, "import", tmp_path / "archive.zip").exit_code == 0

    [agent] = moved.list_agents()["items"]
    assert (agent["name"], app.works(tokens)) == ("Web", False)
    assert app.works(App(moved).connect(agent_id=agent["id"]))


def test_a_redirect_that_is_not_allowed_is_left_out_of_a_registration_that_has_another(person):
    app = App(person, redirect_uris=["cursor://editor/callback", REDIRECT])

    assert (app.registered["redirect_uris"], app.works(app.connect())) == ([REDIRECT], True)
    assert app.page(redirect_uri="cursor://editor/callback").status_code == 400


def test_somebody_who_only_saw_a_spent_code_cannot_end_its_app(app):
    tokens = app.redeem(code := answer_in(app.consent())["code"]).json()

    assert (error_of(app.redeem(code, code_verifier="w" * 43)), app.works(tokens)) == ("invalid_grant", True)


def test_a_refresh_may_name_any_scope(app):
    assert app.works(app.refresh(app.connect(), scope="mcp offline_access").json())


def test_deny_needs_no_good_name_and_a_restriction_needs_a_group(person, app):
    assert answer_in(app.consent({"decision": "Deny", "name": "x" * 500}))["error"] == "access_denied"
    assert "choose a group" in app.consent({"restricted": "true"}).text
    assert person.list_agents()["items"] == []


def test_consent_does_not_restrict_an_agent_out_of_its_open_question(person, agent, app):
    asked = agent.ask("Ship it?")

    page = app.consent({"agent_id": agent.id, "restricted": "true", "group_ids": person.new_group()})

    assert "Restrict it in Settings" in page.text
    assert (agent.question(asked)["state"], person.list_apps()["items"]) == ("open", [])


def test_an_app_that_connects_again_is_offered_its_agent(person, app):
    app.connect()
    [agent] = person.list_agents()["items"]

    offered = [f'"{agent["id"]}" selected' in each.page().text for each in (App(person), App(person, client_name="B"))]

    assert offered == [True, False]


def test_a_document_that_was_read_before_serves_while_its_site_turns_us_away(person):
    with Site() as site:
        app = App(person, site.document["client_id"])
        assert app.page().status_code == 200

        for status, shown in [(403, 200), (404, 400)]:
            site.answer = lambda request, status=status: (status, {})
            assert app.page().status_code == shown


@pytest.mark.slow
def test_a_wait_that_would_outlast_its_token_ends_as_waiting(box, agent, app):
    sent = agent.send_message(body="Hello")
    with later(seconds=-3_596):
        hosted = Actor(box, app.connect(agent_id=agent.id)["access_token"])

    waited = call_over_http(hosted, "wait_for_reply", thread_id=sent["thread_id"], timeout_seconds=6)

    assert waited["status"] == "waiting"
