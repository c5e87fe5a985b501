"""Comments, edited actions and revised plans."""

from tests.support.actor import refused

COMMAND = {"kind": "command", "tool": "Bash", "input": {"command": "ls"}}


def plan(agent, **message):
    return agent.ask_to({"kind": "plan", "tool": "Plan", "input": {"plan": "Sand"}}, message=message, lease_seconds=60)


def on(sent, text="Gently", **place):
    return {"post_id": sent["post_id"], "quote": "Sand", "text": text, **place}


def test_comments_alone_are_a_reply_and_can_be_found_and_exported(person, agent):
    sent = agent.send_message(body="Sand")

    person.create_post(thread_id=sent["thread_id"], comments=[on(sent, path="a.py", line=3, end_line=4)])

    assert agent.check(sent)["reply"]["comments"][0]["quote"] == "Sand"
    assert [each["thread_id"] for each in person.search(query="gently")["items"]] == [sent["thread_id"]]
    assert (
        "Comment on a.py, lines 3 to 4:\n> Sand\n\nGently"
        in agent.get_markdown(thread_id=sent["thread_id"])["markdown"]
    )


def test_a_comment_must_be_on_this_thread_and_say_something(person, agent):
    sent, elsewhere = agent.send_message(body="Sand"), agent.send_message(body="Other")

    for comment, code, field in [
        (on(elsewhere), "not_found", "comments.0.post_id"),
        (on(sent, " "), "validation_error", "comments.0.text"),
        (on(sent, line=4, end_line=3), "validation_error", "comments.0.end_line"),
    ]:
        with refused(code, field):
            person.create_post(thread_id=sent["thread_id"], comments=[comment])


def test_comments_go_with_a_denial_and_beside_an_allow_they_are_input(person, agent):
    thread = person.assign(agent)
    round = agent.claim()
    first = plan(agent, reply_to=round["inputs"][0]["post_id"])
    person.answer(first, "Deny", text="No", comments=[on(first)])
    assert (
        agent.keep_asking(post_id=first["post_id"])["answers"][0]["text"]
        == "No\n\nComment on these words:\n> Sand\n\nGently"
    )
    second = plan(agent, reply_to=first["post_id"])

    allowing = person.answer(second, "Allow", comments=[on(second)])["post"]

    agent.finish(round)
    assert [each["post_id"] for each in agent.claim(thread_id=thread["thread_id"])["inputs"]] == [allowing["post_id"]]


def test_a_plan_revises_the_last_one_that_was_read(person, agent):
    read = plan(agent)
    person.answer(read, "Deny")
    unread, latest = plan(agent, reply_to=read["post_id"]), plan(agent, reply_to=read["post_id"])

    revises = [person.get_post(post_id=each["post_id"])["post"]["revises"] for each in (read, unread, latest)]

    assert revises == [None, read["post_id"], read["post_id"]]


def test_an_edited_input_goes_only_with_allow_and_only_to_an_asker_that_heeds_it(person, agent):
    def answer(asked, choice):
        given = {"post_id": asked["post_id"], "choices": [choice], "edited_input": {"command": "pwd"}}
        return person.create_post(thread_id=asked["thread_id"], answers=[given])

    fixed, editable = agent.ask_to(COMMAND), agent.ask_to(COMMAND | {"editable": True}, options=["Always allow"])
    for asked, choice in [(fixed, "Allow"), (editable, "Deny"), (editable, "Always allow")]:
        with refused("validation_error", "answers.0.edited_input"):
            answer(asked, choice)

    answer(editable, "Allow")

    assert (person.question(editable)["edited"], person.question(editable)["action"]["input"]) == (
        True,
        {"command": "ls"},
    )


def test_each_denial_carries_only_its_own_comments_and_the_others_are_input(person, agent):
    person.assign(agent)
    round = agent.claim()
    questions = [{"key": key, "prompt": "May I?", "action": COMMAND, "lease_seconds": 60} for key in "abc"]
    asked = agent.send_message(questions=questions, reply_to=round["inputs"][0]["post_id"])
    choices = {"a": "Deny", "b": "Deny", "c": "Allow"}

    reply = person.create_post(
        thread_id=asked["thread_id"],
        answers=[{"post_id": asked["post_id"], "key": key, "choices": [choice]} for key, choice in choices.items()],
        comments=[on(asked, "About a", key="a"), on(asked, "About c", key="c")],
    )["post"]

    reasons = [each["text"] for each in agent.keep_asking(post_id=asked["post_id"])["answers"]]
    assert reasons == ["Comment on these words:\n> Sand\n\nAbout a", None, None]
    agent.finish(round)
    assert [each["post_id"] for each in agent.claim()["inputs"]] == [reply["post_id"]]
