"""Replays events/FUNCTION.json and FUNCTION.CHANNEL.json. Each $NAME stands for something that must exist."""

import json
import shutil
import time
from contextlib import closing
from string import Template

import pytest

from tests.fakes.channels import paired
from tests.fakes.push_service import Subscriber
from tests.support.actor import Actor
from tests.support.box import TEMPLATE, Box
from tests.support.changes import with_changes
from tests.support.conversations import in_a_terminal
from tests.support.machines import begin_login
from tests.support.oauth import connected_app_id
from tests.support.times import later
from threadbox.channels.registry import CHANNELS
from threadbox.common import clock
from threadbox.model.deliveries import Push
from threadbox.model.deployment import Deployment, Import
from threadbox.search.snapshots import CHANGES_PER_SNAPSHOT
from threadbox.store import bucket
from threadbox.store.transaction import transact

EVENTS = TEMPLATE.root / "events"
SAMPLES = sorted(path.stem for path in EVENTS.glob("*.json"))
IN_THE_BACKGROUND = {
    "CatchUp",
    "Dispatcher",
    "Due",
    "FirstPerson",
    "Projector",
    "Rebuild",
    "Reconcile",
    "Sender",
    "Snapshot",
    "Sockets",
}
FIND_NOTHING_TO_WRITE = {"CancelWork", "ImportFile", "KeepAsking", "PrepareThread", "ReadExportItems", "RetryWork"}


def make_things(person, agent):
    asked, done = agent.ask(stopped=True), agent.send_message(body="Done")
    receipt = person.close(done, request_id="close-1")["receipt"]
    other_id, group_id = (
        person.invite_person(name="Sam")["person"]["id"],
        person.create_group(name="Team")["group"]["id"],
    )
    person.set_member(group_id=group_id, person_id=other_id)
    changed = with_changes(person, agent, can_undo=True, can_redo=True)
    task = person.assign(agent)
    secrets = dict.fromkeys(["app_secret", "verify_token", "access_token"], "secret")
    person.set_channel(
        channel="whatsapp", settings={"phone_number_id": "1", "api_url": "http://127.0.0.1:9", **secrets}
    )
    return {
        "P256DH": (browser := Subscriber("http://127.0.0.1:9/push")).json["keys"]["p256dh"],
        "DEVICE_ID": person.register_device(subscription=browser.json, kinds=[])["device_id"],
        "SUBSCRIPTION_ID": agent.subscribe(url="http://127.0.0.1:9/hook")["subscription_id"],
        "FILE_ID": person.create_upload(name="notes.txt", text="Notes")["file_id"],
        "REVISION_ID": person.posts(asked)[0]["current_revision_id"],
        "SETTLED_THREAD_ID": person.settle(agent.send_message(body="Decided"))["thread_id"],
        "EXPORT_ID": person.start_export()["export_id"],
        "CHANGED_THREAD_ID": changed["thread_id"],
        "ERRAND_ID": person.fetch_file(thread_id=changed["thread_id"], path="README.md")["errand"]["errand_id"],
        "GROUP_ID": group_id,
        "ORPHANED_GROUP_ID": person.orphaned_group(),
        "MACHINE_CODE": begin_login(person.place),
        "ROUND_ID": agent.claim_work()["round"]["round_id"],
        "STEERING_POST_ID": person.reply(task, steer=True)["post_id"],
        "CONVERSATION_ID": in_a_terminal(person, agent)["conversation_id"],
        "CONTEXT_ID": person.put_context(title="A page")["context"]["context_id"],
        "PERSON_ID": person.id,
        "PERSON_TOKEN": person.token,
        "AGENT_TOKEN": agent.token,
        "AGENT_ID": agent.id,
        "OTHER_PERSON_ID": other_id,
        "APP_ID": connected_app_id(person, agent),
        "TOKEN_ID": person.create_token()["token_id"],
        "THREAD_ID": asked["thread_id"],
        "POST_ID": asked["post_id"],
        "CLOSED_THREAD_ID": done["thread_id"],
        "CLOSED_VERSION": receipt["version"],
    }


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    with closing(Box(tmp_path_factory.mktemp("events") / "data")) as box:
        return box.folder.path, make_things(box.person, box.person.new_agent("Ada")), clock.now()


@pytest.fixture
def things(prepared, box, tmp_path):
    path, things, moment = prepared
    box.switch_to(shutil.copytree(path, tmp_path / "copy"))
    with clock.stopped_at(moment):
        yield things


def test_every_function_has_a_sample_and_every_sample_a_function():
    assert {name.partition(".")[0] for name in SAMPLES} == set(TEMPLATE.functions)
    assert {f"Receiver.{channel}" for channel in CHANNELS} <= set(SAMPLES)


def sample(function, things):
    return json.loads(Template((EVENTS / f"{function}.json").read_text()).safe_substitute(things))


@pytest.mark.parametrize("function", [name for name in SAMPLES if "." not in name and name not in IN_THE_BACKGROUND])
def test_a_route_handles_its_sample_event(box, things, function):
    event = sample(function, things)
    if "Import" in function:
        under_way = Deployment(first_person_id=things["PERSON_ID"], imported=Import(archive_id="sample", items=1))
        transact(lambda tx: tx.overwrite(under_way))
    before = box.items()

    result = box.invoke(function, event)

    assert (event["routeKey"], function) in [(route.key, route.function) for route in TEMPLATE.routes]
    assert result["statusCode"] == 200, result["body"]
    assert not any(word in result["body"] for word in ('"isError":true', '"skipped"'))
    writes = event["requestContext"]["http"]["method"] == "POST" and function not in FIND_NOTHING_TO_WRITE
    assert (box.items() != before) == writes


def test_the_sockets_sample_spends_its_ticket(box, person):
    event = sample("Sockets", {"TICKET": person.open_socket()["url"].partition("=")[2]})

    assert [box.invoke("Sockets", event)["statusCode"] for _ in range(2)] == [200, 401]


def test_the_projectors_sample_updates_the_row(box, things):
    person = Actor(box, things["PERSON_TOKEN"])
    box.stream_is_held = True
    person.update_thread(thread_id=things["THREAD_ID"], title="Renamed")
    assert "Renamed" not in [row["title"] for row in person.rows()]

    assert box.invoke("Projector", sample("Projector", things)) == {"batchItemFailures": []}

    assert "Renamed" in [row["title"] for row in person.rows()]


def test_the_dispatchers_sample_queues_the_delivery_that_the_senders_sample_ends(box, things):
    push = Push(
        cause="5d41402abc4b2a76b9719d911017c592",
        device_id="d_0123456789abcdef",
        person_id=things["PERSON_ID"],
        not_before=clock.now(),
    )
    transact(lambda tx: tx.put(push))
    [message] = sample("Sender", things)["Records"]

    assert box.invoke("Dispatcher", sample("Dispatcher", things)) == {"batchItemFailures": []}
    assert message["body"] in repr(box.host.queue.messages)
    assert box.invoke("Sender", {"Records": [message]}) == {"batchItemFailures": []}
    # There is no such device.
    assert transact(lambda tx: tx.expect(push.key)).state == "cancelled"


def test_the_samples_of_the_schedules_and_of_maintenance_do_their_work(box, things):
    def run(function):
        return box.invoke(function, sample(function, things))

    person = Actor(box, run("FirstPerson")["token"])
    person.recover_group(group_id=things["ORPHANED_GROUP_ID"])
    threads = person.list_topics()["items"]

    assert (person.id, run("Rebuild")) == (things["PERSON_ID"], {"threads": len(threads), "finished": True})
    reconciled = run("Reconcile")
    assert (reconciled["checked"] >= 2 * len(threads), reconciled["drift"]) == (True, 0)
    for number in range(CHANGES_PER_SNAPSHOT):
        person.create_topic(body=f"Something to index {number}")
    assert [run("Snapshot")["renewed"], run("Snapshot")["renewed"]] == [1, 0]
    with later(hours=2):
        assert "running" in [each["status"] for each in threads]
        run("Due")
        assert "running" not in [each["status"] for each in person.list_topics()["items"]]


def test_the_catch_up_sample_fetches_a_missed_message(box, person):
    with paired("imessage", person) as bridge:
        bridge.webhook_for("Book the dentist")
        box.invoke("CatchUp", sample("CatchUp", {}))
        box.host.catch_up()

    assert [row["title"] for row in person.rows()] == ["Book the dentist"]


@pytest.mark.parametrize("name", [name for name in SAMPLES if "." in name])
def test_a_receivers_sample_becomes_a_thread(box, person, name):
    (function, channel), text = name.split("."), (EVENTS / f"{name}.json").read_text()
    bucket.write("mail/sample", b"From: robin@example.org\r\nSubject: Book the dentist\r\n\r\nAny morning.")
    with paired(channel, person) as fake:
        signed = (
            {"SERVICE_URL": fake.service_url, "BOT_FRAMEWORK_TOKEN": fake.token_for()} if channel == "teams" else {}
        )
        if channel == "telegram":
            signed = {"TELEGRAM_SECRET": fake.hook}
        if channel == "slack":
            signed = {"SLACK_TIME": int(clock.now().timestamp()) + 1}
            body = Template(json.loads(text)["body"]).substitute(signed)
            signed["SLACK_SIGNATURE"] = fake.signature(signed["SLACK_TIME"], body)
        if name == "Receiver.mail":
            proof = fake.proof(json.loads(json.loads(text)["body"]))
            signed = {"SNS_SIGNATURE": proof["Signature"], "SNS_CERTIFICATE": proof["SigningCertURL"]}

        box.invoke(function, json.loads(Template(text).safe_substitute(signed)))
        box.host.catch_up()

    assert [(row["title"], row["source"]) for row in person.rows()] == [("Book the dentist", channel)]


def test_a_wait_that_a_cold_start_made_late_ends_before_the_gateway_gives_up(box, agent, monkeypatch):
    things = {"AGENT_TOKEN": agent.token, "THREAD_ID": (thread_id := agent.ask()["thread_id"])}
    event = json.loads(Template((EVENTS / "WaitForReply.json").read_text()).safe_substitute(things))
    event["rawQueryString"] = f"thread_id={thread_id}&timeout_seconds=25"
    event["requestContext"]["timeEpoch"] = (time.time() - 28) * 1000
    monkeypatch.setattr("threadbox.api.waiting.polling.time.sleep", lambda _: pytest.fail("It waited."))

    assert json.loads(box.invoke("WaitForReply", event)["body"])["status"] == "waiting"
