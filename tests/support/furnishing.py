"""One of everything, and every answer that can be had about it."""

import itertools
import json
import re

from tests.fakes.push_service import Subscriber
from tests.support import conversations
from tests.support.actor import DOCUMENT, OPERATIONS, Refused
from tests.support.changes import report
from tests.support.oauth import connected_app_id
from tests.support.times import from_now

PRIVATE = "zebracorn"
"""In every text that only its owner may read."""
NOWHERE = "http://127.0.0.1:9"
NO_PUSHES = Subscriber(NOWHERE).json


def furnish(person, agent, group_id, word):
    """One of everything, and the arguments that refer to it."""
    place = {"group_id": group_id, "project": f"{word} project"}
    context_id = person.put_context(title=word, link=f"https://example.com/{word}", **place)["context"]["context_id"]
    file_id = agent.create_upload(name=f"{word}.txt", text=word)["file_id"]
    task = person.assign(agent, word, tags=[word], **place)
    round = agent.claim()
    conversations.announce(agent, "menu", {"commands": [{"name": PRIVATE}]}, online_seconds=0)
    conversations.report(agent, round, conversations.command(1, word, output=word), usage={"input_tokens": 7})
    conversation = conversations.in_a_terminal(person, agent, title=PRIVATE, id=PRIVATE, project=PRIVATE)
    report(agent, task, word, revision="Hi", files=[{"path": word}], notes=[word])
    errand_id = person.run_checks(thread_id=task["thread_id"])["errand"]["errand_id"]
    sent = agent.ask(
        word,
        body=word,
        thread=word,
        agent_session="session",
        attachment_ids=[file_id],
        context_id=context_id,
        mentions=[person.mention],
        needs_human_input=True,
        request_id=f"asked in {group_id}",
        **place,
    )
    post = agent.edit(agent.posts(sent)[0], word)
    agent.create_subthread(parent_post_id=sent["post_id"], title=word)
    agent.cancel_work(thread_id=agent.delegate(sent, agent, word)["thread_id"])
    person.reply(sent, word)
    person.save_draft(thread_id=sent["thread_id"], body=word)
    person.snooze_thread(thread_id=task["thread_id"], until=from_now(days=1))
    closed = person.close(agent.send_message(body=word, **place))
    return {
        "thread_id": sent["thread_id"],
        "parent_id": sent["thread_id"],
        "thread_ids": [sent["thread_id"], task["thread_id"]],
        **dict.fromkeys(["post_id", "parent_post_id", "reply_to", "around", "from", "through"], sent["post_id"]),
        **dict.fromkeys(["revision_id", "expected_revision_id"], post["current_revision_id"]),
        "activity_ids": [post["activity_id"]],
        "changes": {"revision": "Hi", "file_id": file_id},
        "answers": [{"post_id": sent["post_id"], "choices": ["Yes"]}],
        "closures": [{"thread_id": closed["thread_id"], **closed["receipt"]}],
        "round_id": round["round_id"],
        "errand_id": errand_id,
        "conversation_id": conversation["conversation_id"],
        "context_id": context_id,
        "file_id": file_id,
        "attachment_ids": [file_id],
        **dict.fromkeys(["agent_id", "assignee", "default_agent_id"], agent.id),
        "mentions": [agent.mention],
        "person_id": person.id,
        "app_id": connected_app_id(person, agent),
        "token_id": person.create_token(label=word)["token_id"],
        "inspection_id": person.start_inspection(person_id=person.id, reason=PRIVATE)["inspection"]["inspection_id"],
        "export_id": person.start_export()["export_id"],
        "first_person_id": person.id,
        "device_id": person.register_device(subscription=NO_PUSHES, label=PRIVATE, kinds=[])["device_id"],
        "subscription_id": agent.subscribe(url=f"{NOWHERE}/{PRIVATE}", tag="unused")["subscription_id"],
        "project": sent["project"]["id"],
        "agent_session": "session",
        "cursor": sent["cursor"],
        "request_id": f"asked in {group_id}",
        **({"group_id": group_id, "group_ids": [group_id], "shared_group_ids": [group_id]} if group_id else {}),
    }


HARMLESS = {
    "timeout_seconds": 0,
    "body": "Hi",
    "query": "zebra",
    "size": 1,
    "title": "Hi",
    "name": "Sam",
    "url": NOWHERE,
}
NAMES_NOTHING = {"task_id", "archive_id", "group_id", "group_ids", "shared_group_ids"}


def made_up(schema):
    while "$ref" in schema or "anyOf" in schema:
        schema = (
            schema["anyOf"][0]
            if "anyOf" in schema
            else DOCUMENT["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        )
    if schema["type"] == "object":
        return {name: made_up(schema["properties"][name]) for name in schema.get("required", [])}
    return schema.get("enum", [{"string": "Hi", "integer": 1, "boolean": True, "array": []}[schema["type"]]])[0]


def calls(operation, real):
    """The least that it takes; that with each real id in turn; and that with all of them."""
    body = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
    parameters = [each for each in operation["parameters"] if each["in"] != "header"]
    schemas = {each["name"]: each["schema"] for each in parameters} | body.get("properties", {})
    required = [each["name"] for each in parameters if each["required"]] + body.get("required", [])
    unknown = {name for name in schemas if name.endswith(("_id", "_ids"))} - set(real) - NAMES_NOTHING
    assert not unknown, f"furnish() must make a real {unknown}"

    least = {name: real[name] if name in real else made_up(schemas[name]) for name in required}
    least |= {name: value for name, value in HARMLESS.items() if name in schemas}
    optional = {name: real[name] for name in schemas if name in real and name not in least}
    return [least, *(least | {name: value} for name, value in optional.items()), least | optional]


def attempt(actor, name, arguments):
    try:
        return actor.call(name, **dict(arguments))
    except Refused as refusal:
        if refusal.status >= 500:
            raise
        return {"refused": refusal.code, "message": refusal.message}


VARIES = re.compile(r'X-Amz-(Date|Signature|Credential)=[\w%-]+|(?<="notification": {)[^}]*')


def steady(answer):
    """Without what differs by design: signatures, push statuses, and the limits that show while an app is connected."""
    return json.loads(re.sub(r'(may_(?:read_all|start_work)": )\w+', r"\1null", re.sub(VARIES, "", json.dumps(answer))))


def every_answer(actors, furnished):
    """Of every query about what moves, with real ids."""
    answers = {}
    for (name, (method, _, operation)), (number, actor), real in itertools.product(
        OPERATIONS.items(), enumerate(actors), furnished
    ):
        if method == "GET" and not re.search(
            "token|apps|worktrees|conversations|machines|export|import|channels", name
        ):
            for arguments in calls(operation, real):
                answers[name, number, json.dumps(arguments)] = steady(attempt(actor, name, arguments))
    return answers
