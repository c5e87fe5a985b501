import re
from datetime import timedelta

import pytest

from tests.support.actor import OPERATIONS, Actor, refused, sign_in
from threadbox.common import clock
from web import app, static_files


def test_only_health_openapi_static_files_and_sign_in_answer_without_a_credential(box):
    routes = [(method, path) for method, path, _ in OPERATIONS.values()] + [key.split() for key in app.PAGES]
    routes += [("POST", "/mcp"), ("GET", "/mcp"), ("POST", "/mcp/"), ("GET", "/api/unknown"), ("DELETE", "/health")]

    for method, path in routes:
        for headers in ({}, {"authorization": "Bearer tb.p_0000000000000000." + "0" * 48}):
            response = box.request(method, re.sub("{.*?}", "x", path), headers=headers)
            assert (response.status_code, response.json()["error"]["code"]) == (401, "unauthenticated"), path
            assert response.headers["www-authenticate"].startswith("Bearer")
    for path in ("/health", "/openapi.json", static_files.url("app.css"), "/sign-in"):
        assert box.request("GET", path).status_code == 200
    assert box.request("GET", "/").headers["location"] == "/app"


def test_a_token_cannot_be_pointed_at_somebody_else(box, person, agent):
    prefix, person_id, _, secret = agent.token.split(".")

    with refused("unauthenticated"):
        Actor(box, f"{prefix}.{person_id}.{secret}").get_profile()


def test_tokens_are_stored_only_as_hashes(box, person, agent):
    stored = str(box.items())

    assert not any(actor.token.rpartition(".")[2] in stored for actor in (person, agent))


def test_revoking_a_token_or_an_agent_works_on_the_next_request(box, person, agent):
    made = person.create_token(agent_id=agent.id)
    second = Actor(box, made["token"])
    sent = second.send_message(body="Hi")

    person.revoke_token(token_id=made["token_id"])
    with refused("unauthenticated"):
        second.get_profile()
    person.revoke_agent(agent_id=agent.get_profile()["id"])
    with refused("unauthenticated"):
        agent.get_profile()

    assert person.list_agents()["items"] == []
    assert [token["agent_id"] for token in person.list_tokens()["items"]] == [None]
    assert person.posts(sent)[0]["author"]["name"] == "Ada"


def test_removing_a_person_ends_their_access_and_their_agents(person):
    sam = person.new_person("Sam")
    helper = sam.new_agent("Cy")
    with refused("forbidden"):
        sam.invite_person(name="Kim")
    with refused("validation_error", "person_id"):
        person.remove_person(person_id=person.id)

    person.remove_person(person_id=sam.id)

    for gone in (sam, helper):
        with refused("unauthenticated"):
            gone.get_profile()
    assert [each["id"] for each in person.list_people()["items"]] == [person.id]


def test_agents_are_refused_whatever_is_for_people(agent):
    for method, path, operation in OPERATIONS.values():
        if operation["x-who"] in ("people", "admins"):
            assert agent.request(method, re.sub("{.*?}", "x", path)).status_code == 403, path
    assert agent.request("GET", "/app").status_code == 403


def test_a_restricted_agent_with_no_group_reaches_nothing(person, agent):
    sent = agent.send_message(body="Hi")
    restricted = person.new_agent("Cy", group_ids=[])

    with refused("not_found"):
        restricted.thread(sent)
    with refused("forbidden"):
        restricted.send_message(body="Hi")
    assert restricted.list_projects()["items"] == []
    person.update_agent(agent_id=restricted.id, clear=["group_ids"])
    assert restricted.thread(sent)["title"] == "Hi"


def test_opening_a_link_does_not_spend_it_and_signing_in_does(box, person):
    link = person.create_sign_in_link()["link"]
    assert [box.request("GET", link).status_code for _ in range(2)] == [200, 200]

    signed_in = box.request("POST", "/sign-in", data={"code": f" {link}\n"})

    assert (signed_in.status_code, signed_in.headers["location"]) == (303, "/app")
    assert {"HttpOnly", "SameSite=Lax"} <= set(signed_in.headers["set-cookie"].split("; "))
    assert box.request("POST", "/sign-in", data={"code": link}).status_code == 401
    assert "used or expired" in box.request("GET", link).text


def test_of_two_browsers_racing_for_a_link_one_gets_in(box, person):
    link = person.create_sign_in_link()["link"]

    with box.interrupted_by(lambda: sign_in(box, link)):
        assert box.request("POST", "/sign-in", data={"code": link}).status_code == 401


def test_a_link_expires_and_is_no_bearer_token(box, person):
    link = person.create_sign_in_link()["link"]

    with refused("unauthenticated"):
        Actor(box, link.rpartition("=")[2]).get_profile()
    with clock.stopped_at(clock.now() + timedelta(days=1, seconds=1)):
        assert box.request("POST", "/sign-in", data={"code": link}).status_code == 401


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "http://127.0.0.1:9"}, 200),
        ({"sec-fetch-site": "same-origin"}, 200),
        ({}, 403),
        ({"origin": "null"}, 403),
        ({"origin": "http://127.0.0.1:8738"}, 403),
        ({"origin": "https://elsewhere.example", "sec-fetch-site": "same-origin"}, 403),
    ],
)
def test_a_cookie_writes_only_from_the_same_origin(box, person, headers, status):
    cookie = sign_in(box, person.create_sign_in_link()["link"])

    response = box.request(
        "POST", "/api/messages", json={"body": "Hi"}, headers={"cookie": f"a=b; {cookie}", **headers}
    )

    assert response.status_code == status
    assert len(person.rows()) == (status == 200)


def test_a_browser_can_be_signed_out(box, person):
    headers = {"cookie": sign_in(box, person.create_sign_in_link()["link"])}
    [browser] = [each for each in box.request("GET", "/api/tokens", headers=headers).json()["items"] if each["current"]]

    person.revoke_token(token_id=browser["token_id"])

    assert box.request("GET", "/api/profile", headers=headers).status_code == 401


def test_an_unknown_host_is_refused_with_the_name_of_the_setting(person):
    response = person.request("POST", "/mcp", headers={"host": "rebound.example"})

    assert response.status_code == 403
    assert "--public-url" in response.json()["error"]["message"]
