"""Calling operations by name over HTTP, knowing only what the OpenAPI document says."""

import json
import time
from contextlib import contextmanager
from functools import cache, cached_property, partial

import pytest
from jsonschema_rs import Draft202012Validator

from web import openapi

DOCUMENT = json.loads(openapi.document())
OPERATIONS = {
    operation["operationId"]: (method.upper(), path, operation)
    for path, methods in DOCUMENT["paths"].items()
    for method, operation in methods.items()
}


class Refused(Exception):
    def __init__(self, status, error):
        super().__init__(f"{status} {error}")
        self.status, self.code, self.message, self.field = status, error["code"], error["message"], error.get("field")


@contextmanager
def refused(code, field=...):
    with pytest.raises(Refused) as raised:
        yield raised
    assert raised.value.code == code
    assert field is ... or raised.value.field == field


@cache
def _validator(name, status):
    responses = OPERATIONS[name][2]["responses"]
    schema = responses.get(str(status), responses["default"])["content"]["application/json"]["schema"]
    return Draft202012Validator(schema | {"components": DOCUMENT["components"]})


def eventually(check, seconds=20):
    """Returns the first truthy result."""
    began = time.monotonic()
    while not (result := check()):
        waited = time.monotonic() - began
        assert waited < seconds, "it never happened"
        # Each look takes the processor from what it waits for.
        time.sleep(min(0.2, max(0.05, waited / 10)))
    return result


class Actor:
    """`actor.send_message(body="Hi")` returns the result, or raises Refused. Each is checked against its schema."""

    def __init__(self, place, token):
        self.place, self.token = place, token

    def __getattr__(self, name):
        if name not in OPERATIONS:
            raise AttributeError(name)
        return partial(self.call, name)

    def call(self, operation, /, **arguments):
        method, path, _ = OPERATIONS[operation]
        for argument in [each for each in arguments if f"{{{each}}}" in path]:
            path = path.replace(f"{{{argument}}}", arguments.pop(argument))
        if method == "GET":
            response = self.request("GET", path, params=arguments)
        else:
            response = self.request("POST", path, content=json.dumps(arguments))
        if self.place.checks_schemas:
            _validator(operation, response.status_code).validate(response.json())
        if response.status_code != 200:
            raise Refused(response.status_code, response.json()["error"])
        return response.json()

    def request(self, method, path, headers=None, **options):
        headers = {"authorization": f"Bearer {self.token}", **(headers or {})}
        return self.place.request(method, path, headers=headers, **options)

    @cached_property
    def id(self):
        return self.get_profile()["id"]

    def new_agent(self, name, **arguments):
        return Actor(self.place, self.create_agent(name=name, **arguments)["token"])

    def new_person(self, name):
        cookie = sign_in(self.place, self.invite_person(name=name)["link"])
        made = self.place.request("POST", "/api/tokens", headers={"cookie": cookie, "origin": self.place.url})
        return Actor(self.place, made.json()["token"])

    def ask(self, prompt="Which?", options=("Yes", "No"), **arguments):
        fields = ("stopped", "holds_up", "multiple", "recommended", "expires_at", "default")
        question = {name: arguments.pop(name) for name in fields if name in arguments}
        return self.send_message(questions=[{"prompt": prompt, "options": list(options), **question}], **arguments)

    def ask_to_run(self, command="npm test", question=(), **arguments):
        action = {"kind": "command", "tool": "Bash", "input": {"command": command}, "cwd": "/srv/shop"}
        return self.ask_to(action, **dict(question), message=arguments)

    def ask_to(self, action, message=(), **question):
        return self.send_message(questions=[{"prompt": "May I?", "action": action} | question], **dict(message))

    def question(self, sent):
        return self.get_post(post_id=sent["post_id"])["post"]["questions"][0]

    def answer(self, sent, *choices, key=None, text=None, **arguments):
        answer = {"post_id": sent["post_id"], "key": key, "choices": list(choices), "text": text}
        return self.create_post(thread_id=sent["thread_id"], answers=[answer], **arguments)

    def reply(self, sent, body="A reply", **arguments):
        return self.create_post(thread_id=sent["thread_id"], body=body, **arguments)["post"]

    def assign(self, agent, body="A task", **arguments):
        return self.create_topic(body=body, assignee=agent.id, **arguments)["thread"]

    def delegate(self, parent, agent, body="A part", **arguments):
        return self.delegate_work(thread_id=parent["thread_id"], assignee=agent.id, body=body, **arguments)["thread"]

    def claim(self, **arguments):
        return self.claim_work(**arguments)["round"]

    def finish(self, round, **arguments):
        return self.finish_work(round_id=round["round_id"], **arguments)

    def settle(self, sent, conclusion="Agreed", **arguments):
        return self.settle_discussion(thread_id=sent["thread_id"], conclusion=conclusion, **arguments)["thread"]

    def edit(self, post, body="Edited", **arguments):
        return self.edit_post(
            post_id=post["post_id"], expected_revision_id=post["current_revision_id"], body=body, **arguments
        )["post"]

    def see(self, *things):
        self.mark_seen(thread_id=things[0]["thread_id"], activity_ids=[each["activity_id"] for each in things])

    @property
    def mention(self):
        return {"id": self.id, "kind": "agent" if self.id.startswith("a_") else "human"}

    def new_group(self, *members, name="Team"):
        group_id = self.create_group(name=name)["group"]["id"]
        for member in members:
            self.set_member(group_id=group_id, person_id=member.id)
        return group_id

    def orphaned_group(self):
        """By removing its only member."""
        gone = self.new_person("Gone")
        group_id = gone.new_group(name="Left behind")
        gone.create_topic(body="The minutes", group_id=group_id)
        self.remove_person(person_id=gone.id)
        return group_id

    def check(self, sent=None, **arguments):
        """A wait that returns at once."""
        return self.wait_for_reply(thread_id=sent and sent["thread_id"], timeout_seconds=0, **arguments)

    def close(self, sent, **arguments):
        return self.close_threads(thread_ids=[sent["thread_id"]], **arguments)["results"][0]

    def undo(self, closed):
        return self.undo_close(closures=[{"thread_id": closed["thread_id"], **closed["receipt"]}])["results"][0]

    def thread(self, sent):
        return self.get_discussion(thread_id=sent["thread_id"])["thread"]

    def every(self, operation, /, **arguments):
        page = self.call(operation, **arguments)
        items = page["items"]
        while page["next_cursor"]:
            page = self.call(operation, **arguments, cursor=page["next_cursor"])
            items += page["items"]
        return items

    def posts(self, sent):
        return self.every("list_posts", thread_id=sent["thread_id"], limit=100)

    def rows(self, **arguments):
        return [row for section in self.list_inbox(limit=100, **arguments)["sections"] for row in section["items"]]

    def row(self, sent):
        return next((row for row in self.rows() if row["thread_id"] == sent["thread_id"]), None)

    def section(self, sent):
        return (row := self.row(sent)) and row["section"]


def sign_in(place, link):
    """Returns the cookie, as a browser would send it."""
    response = place.request("POST", "/sign-in", data={"code": link.rpartition("=")[2]})
    assert response.status_code == 303
    return response.headers["set-cookie"].partition(";")[0]


def thread_ids(items):
    return [item["thread_id"] for item in items]
