import pytest

from tests.fakes.receiver import Receiver
from tests.fakes.whatsapp import PHONE, USER_ID, WhatsApp
from tests.support.box import failure
from tests.support.times import later


def posts(person):
    [row] = person.rows()
    return person.posts(row)


def test_the_handshake_echoes_the_challenge_as_text_for_the_right_token(box, whatsapp):
    asked = {"hub.mode": "subscribe", "hub.verify_token": "the-verify-token", "hub.challenge": "<b>1158</b>"}

    right, wrong = (
        box.request("GET", "/webhooks/whatsapp", params=asked | each) for each in ({}, {"hub.verify_token": "é"})
    )

    assert (right.text, right.headers["content-type"], wrong.status_code) == ("<b>1158</b>", "text/plain", 403)


def test_a_batch_is_stored_whole_around_items_that_are_broken_unknown_or_for_another_number(person, whatsapp):
    one = whatsapp.envelope(messages=[whatsapp.message("One \ud83d"), {"id": "wamid.broken"}, 7])
    elsewhere = whatsapp.envelope(number_id="2", messages=[whatsapp.message("Elsewhere")])
    rest = whatsapp.envelope(messages=[whatsapp.message("", order={}), *(whatsapp.message("More") for _ in range(20))])

    assert whatsapp.deliver({"entry": [*one["entry"], None, *elsewhere["entry"], *rest["entry"]]}).status_code == 200

    assert [each["body"] for each in posts(person)] == [
        "One ?",
        "[Threadbox cannot show this message: order]",
        *["More"] * 20,
    ]
    assert whatsapp.deliver("not an object").status_code == 422


def test_a_batch_that_could_not_be_stored_is_not_acknowledged(box, person, whatsapp):
    webhook = whatsapp.webhook_for("Hello")

    with box.intercepting(lambda action, _: failure("ValidationException") if action == "TransactWriteItems" else None):
        assert whatsapp.deliver(webhook).status_code == 500
    whatsapp.deliver(webhook)

    assert len(posts(person)) == 1


@pytest.mark.parametrize("paired_by", [{}, {"user_id": None}], ids=["both", "phone"])
def test_a_sender_with_both_ids_and_later_only_the_user_id_is_one_person_with_one_thread(box, person, agent, paired_by):
    with WhatsApp(box) as fake:
        fake.set_up(person).pair(person, **paired_by)

        fake.write("With both")
        fake.write("With the user id", sender=None)
        agent.reply(person.rows()[0])
        fake.write("The number has passed to somebody else", user_id="US.999")

    assert [each["body"] for each in posts(person)] == ["With both", "With the user id", "A reply"]
    assert fake.shown[0].chat == USER_ID != PHONE


def photo(whatsapp, answer, **more):
    whatsapp.media["m1"] = answer
    whatsapp.write("", image={"id": "m1", "mime_type": "image/jpeg", **more})


def test_media_becomes_a_file(person, whatsapp):
    photo(whatsapp, (200, b"\xff\xd8 pixels"), caption="The crash")

    [post] = posts(person)
    [file] = post["attachments"]
    assert (post["body"], file["name"], file["media_type"]) == ("The crash", "image.jpg", "image/jpeg")
    assert (
        person.place.request("GET", person.get_file(file_id=file["file_id"])["download_url"]).content
        == b"\xff\xd8 pixels"
    )


def test_a_failed_download_is_tried_again_while_later_messages_wait(box, person, whatsapp):
    photo(whatsapp, (200, b"half", {"content-length": 8}))
    whatsapp.write("What is this?")
    whatsapp.media["m1"] = (200, b"pixels")

    with later(seconds=5):
        box.run_schedule()

    assert [(each["body"], [file["size"] for file in each["attachments"]]) for each in posts(person)] == [
        ("", [6]),
        ("What is this?", []),
    ]


@pytest.mark.parametrize("cause", ["answered 503", "answered 404", "bytes are left", "not the provider's own"])
def test_media_that_cannot_be_kept_leaves_a_note_with_the_cause(box, person, whatsapp, cause):
    with Receiver() as elsewhere:
        whatsapp.media_at = elsewhere.url if "own" in cause else whatsapp.url
        person.set_account(person_id=person.id, quota_bytes=1)

        photo(whatsapp, (int(cause[-3:]) if "answered" in cause else 200, b"pixels"), caption="Look")
        for minutes in range(1, 5):
            with later(minutes=minutes):
                box.run_schedule()

    [post] = posts(person)
    assert (post["body"].startswith("Look\n\n[image was not kept."), cause in post["body"]) == (True, True)


def test_a_reaction_is_shown_and_neither_answers_nor_queues(person, agent, whatsapp):
    person.update_profile(default_agent_id=agent.id)
    whatsapp.write("Hello")
    agent.finish(agent.claim(), questions=[{"prompt": "Deploy?"}])

    for emoji in ({"emoji": "👍"}, {}):
        whatsapp.write("", reaction={"message_id": whatsapp.shown[0].id, **emoji})

    assert [(each["body"], each["answers"]) for each in posts(person)[2:]] == [("You reacted with 👍", [])]
    assert (agent.claim(), agent.check(person.rows()[0])["status"]) == (None, "waiting")


def test_a_placeholder_or_a_note_is_never_the_answer(person, agent, whatsapp):
    whatsapp.write("Hello")
    agent.create_post(thread_id=person.rows()[0]["thread_id"], questions=[{"prompt": "Whom?"}])

    whatsapp.write("", quoting=whatsapp.shown[0], contacts=[])
    whatsapp.write("", quoting=whatsapp.shown[0], image={"id": "gone", "mime_type": "image/png"})

    assert ([each["body"][0] for each in posts(person)[2:]], person.rows()[0]["section"]) == (["[", "["], "waiting")


def test_media_that_breaks_the_function_does_not_block_the_chat(box, person, whatsapp, monkeypatch):
    monkeypatch.setattr("threadbox.channels.inbound.media.keep_as_file", lambda *_: 1 / 0)
    photo(whatsapp, (200, b"pixels"))
    whatsapp.write("Next")

    for hours in range(1, 8):
        with later(hours=hours):
            box.run_schedule()

    assert [each["body"] for each in posts(person)] == [
        "[Its files were not kept. Threadbox could not read them.]",
        "Next",
    ]
