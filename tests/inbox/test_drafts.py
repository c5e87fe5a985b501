import pytest

from tests.support.actor import refused


def test_a_save_from_an_older_version_is_refused(person, agent):
    place = {"thread_id": agent.ask()["thread_id"]}
    saved = person.save_draft(**place, body="Phone", expected_version=0)

    with refused("version_conflict", "expected_version"):
        person.save_draft(**place, body="Desk", expected_version=0)

    found = person.get_draft(**place)
    assert (found["draft"]["body"], found["version"]) == ("Phone", saved["version"])


@pytest.mark.parametrize(
    ("body", "draft_version", "draft", "set_aside"),
    [
        ("Rewritten", 1, None, None),
        ("Rewritten", 0, "A thought", None),
        ("A thought, finished", 0, None, None),
        ("A thought", None, None, None),
        ("Unrelated", None, None, "A thought"),
    ],
)
def test_a_post_clears_the_draft_that_it_came_from_and_loses_no_other(
    person, agent, body, draft_version, draft, set_aside
):
    asked = agent.ask()
    person.save_draft(thread_id=asked["thread_id"], body="A thought")

    person.reply(asked, body, draft_version=draft_version)

    found = person.get_draft(thread_id=asked["thread_id"])
    assert [(found[name] or {}).get("body") for name in ("draft", "set_aside")] == [draft, set_aside]


def test_a_rows_question_says_that_words_wait_in_its_thread_but_not_to_an_agent(person, agent):
    asked = agent.ask(agent_session="one")
    person.save_draft(thread_id=asked["thread_id"], answers=[{"post_id": asked["post_id"], "choices": ["Yes"]}])
    assert not person.row(asked)["question"]["has_draft"]

    person.save_draft(thread_id=asked["thread_id"], body="Only after lunch")

    assert person.row(asked)["question"]["has_draft"]
    assert not agent.read_thread(agent_session="one")["items"][0]["question"]["has_draft"]
