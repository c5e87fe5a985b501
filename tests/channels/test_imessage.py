import time

import pytest

from tests.fakes.bluebubbles import PASSWORD, SECRET, send_error
from tests.support.actor import refused
from tests.support.box import TEMPLATE
from tests.support.times import later
from threadbox.background.send_delivery import LEASE
from threadbox.channels.providers.imessage.provider import SEND_SECONDS, IMessage
from threadbox.outside import setups
from threadbox.store.transaction import transact


def bodies(person):
    return [post["body"] for thread in person.list_topics()["items"] for post in person.posts(thread)]


def catch_up(box):
    box.invoke("CatchUp")
    box.host.catch_up()


def test_a_message_reported_as_new_as_updated_and_again_a_week_later_is_one_post(box, person, imessage):
    old = imessage.webhook_for("From before the pairing", dateCreated=1_700_000_000_000)
    webhook = imessage.write("Hello")
    imessage.deliver(webhook | {"type": "updated-message"})
    closed = person.close(person.rows()[0])

    box.restart()
    with later(days=7):
        imessage.deliver(webhook), imessage.deliver(old)
        catch_up(box)

    assert (bodies(person), person.thread(closed)["status"]) == (["Hello"], "closed")


@pytest.mark.parametrize("same_id", [True, False])
def test_an_echo_of_our_own_send_that_is_not_marked_as_ours_makes_no_loop(box, person, agent, imessage, same_id):
    imessage.write("Hello")
    agent.reply(person.rows()[0], "Done")

    imessage.write("Done", isFromMe=True)
    with later(hours=same_id):
        imessage.write("Done\n", **{"guid": imessage.shown[0].id} if same_id else {})
    with later(hours=2):
        catch_up(box)
        imessage.write("Done")

    assert bodies(person) == ["Hello", "Done", "Done"]


def test_the_schedule_fetches_what_no_webhook_brought_once_the_mac_is_back(box, person, imessage):
    missed = [f"Missed {n}" for n in range(3)]
    for n in range(120):
        imessage.webhook_for(missed[n // 50] if n % 50 == 1 else "Not ours", **{} if n % 50 == 1 else {"sender": "+1"})

    imessage.asleep = True
    with later(hours=5):
        catch_up(box)
        imessage.asleep = False
        catch_up(box), catch_up(box)

    assert bodies(person) == missed


def test_groups_and_sms_are_ignored(person, imessage):
    imessage.write("In a group", chats=[{"guid": "iMessage;+;chat123"}])
    imessage.write("Forgeable", handle={"address": "+15550100001", "service": "SMS"})

    assert person.rows() == []


def test_attachments_tapbacks_and_receipts(person, agent, imessage):
    imessage.files["a1"] = b"pixels"
    imessage.write("\ufffc", attachments=[{"guid": "a1", "transferName": "IMG_1.heic", "mimeType": "image/heic"}])
    [row] = person.rows()
    agent.reply(row)

    ours = imessage.shown[0].id
    imessage.deliver(imessage.webhook_for("", guid=ours, isFromMe=True, dateRead=1) | {"type": "updated-message"})
    imessage.write("Liked “A reply”", associatedMessageGuid=f"p:0/{ours}", associatedMessageType="like")

    photo, reply, tapback = person.posts(row)
    assert (row["title"], photo["attachments"][0]["size"]) == ("IMG_1.heic", 6)
    assert (reply["delivery"]["status"], tapback["body"]) == ("read", "You reacted with 👍")


@pytest.mark.parametrize("answer", [(530, b"error code: 1033"), (404, b"The endpoint is offline. ERR_NGROK_3200")])
def test_a_reply_waits_for_a_mac_whose_tunnel_is_down(box, person, agent, imessage, answer):
    imessage.write("Hello")
    imessage.refusals = [answer]

    agent.reply(person.rows()[0])
    with later(minutes=1):
        box.run_schedule()

    assert imessage.texts == ["A reply"]


def delivery_of_a_reply(person, agent):
    [row] = [each for each in person.rows() if each["source"] == "imessage"]
    return agent.get_post(post_id=agent.reply(row)["post_id"])["post"]["delivery"]


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (send_error("Message failed to send!", {"guid": "g", "error": 22}), "failed"),
        (send_error("iMessage Private API Helper is not connected!"), "failed"),
        (send_error("execution error: Can’t make any into type constant. (-1700)"), "failed"),
        (send_error("execution error: AppleEvent timed out. (-1712)"), "unconfirmed"),
        (send_error("Failed to send message! See attached message error code."), "unconfirmed"),
    ],
)
def test_a_500_is_a_failure_only_if_it_says_that_nothing_went(person, agent, imessage, answer, status):
    imessage.write("Hello")
    imessage.refusals = [answer]

    assert delivery_of_a_reply(person, agent)["status"] == status


def test_the_private_api_is_used_if_the_settings_say_so(person, agent, imessage):
    imessage.write("Hello")
    with refused("validation_error", "settings.send_method"):
        person.set_channel(channel="imessage", settings={"send_method": "yes"})
    person.set_channel(channel="imessage", settings={"send_method": "private-api"})

    assert "Private API is not enabled" in delivery_of_a_reply(person, agent)["reason"]
    imessage.private_api = True
    assert (delivery_of_a_reply(person, agent)["status"], imessage.methods[-1]) == ("sent", "private-api")


def test_a_new_address_is_not_followed_and_the_admin_is_told_once(person, agent, imessage):
    sam = person.new_person("Sam")
    imessage.write("Hello")

    for address in (imessage.url, "http://127.0.0.1:9", "http://127.0.0.1:9"):
        assert imessage.deliver({"type": "new-server", "data": address}).status_code == 200

    notices = [row["title"] for row in person.rows() if row["source"] == "notices"]
    assert (notices, sam.rows()) == (["The iMessage server has a new address"], [])
    assert delivery_of_a_reply(person, agent)["status"] == "sent"


def test_a_short_secret_is_refused_unless_it_is_the_stored_one(box, person, imessage):
    with refused("validation_error", "settings.webhook_secret"):
        person.set_channel(channel="imessage", settings={"webhook_secret": SECRET[:15]})
    stored = IMessage.model_construct(server_url=imessage.url, password=PASSWORD, webhook_secret="x")
    transact(lambda tx: setups.save(tx, "imessage", stored))

    person.set_channel(channel="imessage", settings={"account": "mac@example.com"})

    assert imessage.post("{}", params={"secret": "x"}).status_code == 200


def test_a_send_is_given_the_two_minutes_that_the_server_can_take(person, agent, imessage, monkeypatch):
    imessage.write("Hello")
    monkeypatch.setattr("threadbox.outside.network.TIMEOUT_SECONDS", 0.3)
    monkeypatch.setattr("threadbox.outside.network.SLOWEST_DOWNLOAD", 10**12)
    take = imessage.take
    monkeypatch.setattr(imessage, "take", lambda *given: time.sleep(0.6) or take(*given))

    assert delivery_of_a_reply(person, agent)["status"] == "sent"
    sender = TEMPLATE.document["Resources"]["Sender"]["Properties"]
    assert 120 < SEND_SECONDS < sender["Timeout"] <= LEASE.total_seconds()
