"""Agents' posts on their way back to a chat."""

import itertools

import pytest

from tests.fakes.loopback import HANG_UP
from tests.fakes.whatsapp import refusal
from tests.support.box import Crash, crash, writes
from tests.support.times import later


def started(person, fake):
    fake.write("Hello")
    return person.rows()[0]


def delivery(actor, post):
    return actor.get_post(post_id=post["post_id"])["post"]["delivery"]


def test_replies_go_back_in_order_until_the_person_posts_from_the_app(box, person, agent, any_channel):
    row = started(person, any_channel)
    with box.holding_queue() as queued:
        first, *_ = [agent.reply(row, words) for words in ("One", "Two", "Three")]
        queued[:] = queued[::-1]

    person.reply(row, "From the app")
    stays = agent.reply(row, "Four")
    box.invoke("Rebuild")
    box.run_schedule()

    assert any_channel.texts == ["One", "Two", "Three"]
    assert (first["delivery"]["status"], delivery(person, first)["status"], stays["delivery"]) == (
        "queued",
        "sent",
        None,
    )


def test_9000_characters_with_a_fence_across_the_limit_arrive_in_order(person, agent, any_channel):
    code = [f"print('line {n:04d} 🎉')" for n in range(400)]
    body = "Intro. " * 150 + "\n\n```python\n" + "\n".join(code) + "\n```\n\nThe end."

    post = agent.reply(started(person, any_channel), body)

    assert len(any_channel.shown) == {"whatsapp": 3, "imessage": 3, "telegram": 3, "slack": 4}.get(any_channel.NAME, 1)
    assert [line for text in any_channel.texts for line in text.splitlines() if "print" in line] == code
    assert all(
        text.count("```") == (0 if any_channel.NAME in ("imessage", "telegram", "slack") else 2)
        for text in any_channel.texts
    )
    assert delivery(agent, post)["status"] == "sent"


REPORT = """## Result
**Done**, see [the run](https://example.com/a_b) and `a*b*c` in __init__.py.

```python
x = a**b**c  # _not_ [markup](here)
```"""
CODE = "x = a**b**c  # _not_ [markup](here)"
AS_SHOWN = {
    "whatsapp": "*Result*\n*Done*, see the run (https://example.com/a_b) and `a*b*c` in `__init__.py`."
    f"\n\n```\n{CODE}\n```",
    "teams": "**Result**  \n**Done**, see [the run](https://example.com/a_b) and `a*b*c` in `__init__.py`."
    f"\n\n```python\n{CODE}\n```",
    "imessage": f"Result\nDone, see the run (https://example.com/a_b) and a*b*c in __init__.py.\n\n{CODE}",
    "mail": f"Result\nDone, see the run (https://example.com/a_b) and `a*b*c` in __init__.py.\n\n```\n{CODE}\n```",
}
AS_SHOWN["telegram"] = AS_SHOWN["slack"] = AS_SHOWN["imessage"]


def test_markdown_arrives_in_the_chats_own_formatting_with_its_code_unharmed(person, agent, any_channel):
    agent.reply(started(person, any_channel), REPORT)

    assert any_channel.texts == [AS_SHOWN[any_channel.NAME]]


def test_code_beside_buttons_is_unharmed_too(person, agent, any_channel):
    row = started(person, any_channel)

    agent.create_post(thread_id=row["thread_id"], body=REPORT, questions=[{"prompt": "Merge?", "options": ["Y", "N"]}])

    assert (CODE in any_channel.texts[0], "a*b*c" in any_channel.texts[0]) == (True, True)


def test_an_action_is_never_formatted(person, agent, any_channel):
    command = "echo **a** [b](c) \\* &amp; __d__ # e"

    agent.ask_to_run(command, reply_to=person.posts(started(person, any_channel))[0]["post_id"])

    assert command in any_channel.texts[0].split("\n")


@pytest.mark.parametrize(("count", "length", "buttons"), [(3, 5, 3), (3, 200, 3), (10, 200, 10), (11, 5, 0)])
def test_options_become_buttons_a_list_or_numbers(person, agent, whatsapp, count, length, buttons):
    row, labels = started(person, whatsapp), [f"{n + 1:🎉>{length}}" for n in range(count)]
    agent.create_post(thread_id=row["thread_id"], body="Background", questions=[{"prompt": "?", "options": labels}])
    last = whatsapp.shown[-1]

    whatsapp.write("2", quoting=last, tap=list(last.buttons)[1] if buttons else None)

    assert (len(last.buttons), f"2. {labels[1]}" in "".join(whatsapp.texts)) == (buttons, True)
    assert person.posts(row)[-1]["answers"][0]["choices"] == [labels[1]]


def test_files_go_as_links_that_need_a_sign_in(person, agent, whatsapp, public_url):
    file_id = agent.create_upload(name="plan.txt", text="A plan")["file_id"]

    agent.reply(started(person, whatsapp), "", attachment_ids=[file_id])

    assert whatsapp.texts == [f"plan.txt: {public_url}/app/files/{file_id}"]


def test_a_status_never_goes_backwards(person, agent, whatsapp):
    row = started(person, whatsapp)
    orders = dict.fromkeys(itertools.permutations(["sent", "delivered", "read"]), "read")

    for order, expected in (orders | {("failed", "sent"): "failed", ("delivered", "failed"): "delivered"}).items():
        post = agent.reply(row)
        for status in order:
            whatsapp.report(whatsapp.shown[-1].id, status, 131026 if status == "failed" else None)
        shown = delivery(person, post)
        assert (shown["status"], "131026" in (shown["reason"] or "")) == (expected, expected == "failed")


def test_a_status_that_overtakes_its_send_counts_and_spoils_no_undo(box, person, agent, whatsapp):
    row = started(person, whatsapp)
    with box.holding_queue():
        post, closed = agent.reply(row), person.close(row)
        queued = box.host.queue
        with box.interrupted_by(lambda: whatsapp.report(whatsapp.shown[0].id, "read"), when=writes("chat_message")):
            type(queued).deliver_batch(queued)

    assert (delivery(person, post)["status"], person.undo(closed)["outcome"]) == ("read", "restored")


def test_a_reply_25_hours_later_shows_person_and_agent_why_it_failed_with_one_notice(person, agent, whatsapp):
    row = started(person, whatsapp)
    whatsapp.window_is_open = False

    with later(hours=25):
        posts = [agent.reply(row), agent.reply(row)]

    for actor, post in itertools.product([person, agent], posts):
        assert (delivery(actor, post)["status"], "24 hours" in delivery(actor, post)["reason"]) == ("failed", True)
    assert [each["source"] for each in person.rows()].count("notices") == 1


@pytest.mark.parametrize("answer", [(500, b"Oops"), HANG_UP, (200, b"<html>")], ids=["500", "hangs up", "no id"])
def test_a_send_with_an_unknown_outcome_is_unconfirmed_and_not_repeated(box, person, agent, any_channel, answer):
    row = started(person, any_channel)
    any_channel.after_taking = [answer]

    post, _ = agent.reply(row, "One"), agent.reply(row, "Two")
    with later(hours=1):
        box.run_schedule()

    assert (any_channel.texts, delivery(agent, post)["status"]) == (["One", "Two"], "unconfirmed")


def test_a_crash_after_a_send_leaves_it_unconfirmed_and_the_rest_still_goes(box, person, agent, whatsapp):
    row = started(person, whatsapp)
    with box.holding_queue():
        post = agent.reply(row, "a" * 4000 + "\n\n" + "b" * 4000)
        with box.interrupted_by(crash, when=writes("chat_message")), pytest.raises(Crash):
            type(box.host.queue).deliver_batch(box.host.queue)

    box.restart()
    with later(minutes=3):
        box.run_schedule()

    assert (whatsapp.texts, delivery(person, post)["status"]) == (["a" * 4000, "b" * 4000], "unconfirmed")


@pytest.mark.parametrize("answer", [refusal(131056), refusal(131057, 500)], ids=["too fast", "in maintenance"])
def test_a_throttled_send_is_tried_again_and_nothing_overtakes_it(box, person, agent, whatsapp, answer):
    row = started(person, whatsapp)
    whatsapp.refusals = [answer]

    agent.reply(row, "One"), agent.reply(row, "Two")
    assert whatsapp.shown == []
    with later(seconds=8):
        box.run_schedule()

    assert whatsapp.texts == ["One", "Two"]


def test_a_groups_posts_stop_when_the_person_leaves_it(person, agent, whatsapp):
    sam = person.new_person("Sam")
    group_id, sams_agent = person.new_group(sam), sam.new_agent("Cy")
    whatsapp.pair(sam)
    sam.update_profile(escalation={"after_minutes": 0})
    sent = sams_agent.ask(group_id=group_id)
    whatsapp.write("1")

    agent.reply(sent, "While in the group")
    person.remove_member(group_id=group_id, person_id=sam.id)
    agent.reply(sent, "Afterwards")

    assert (whatsapp.texts[1:], sam.rows()) == (["While in the group"], [])
