"""Titles and previews: following an edit, and leaving Markdown's marks out."""

import pytest

from threadbox.common import text


def test_an_automatic_title_follows_the_first_post_and_no_other(agent):
    made = agent.create_topic(body="The port is 80\nFor staging", tags=["memory"])

    agent.edit(agent.reply(made["thread"], "The port is 80"), "Something else")
    assert agent.thread(made["thread"])["title"] == "The port is 80"
    agent.edit(made["post"], "The port is 8080\nFor staging")

    assert [hit["title"] for hit in agent.search(query="staging")["items"]] == ["The port is 8080"]


def test_a_title_that_somebody_chose_stays(agent):
    given, renamed = agent.create_topic(title="Ports", body="One"), agent.create_topic(title="Ports", body="One")
    agent.update_thread(thread_id=renamed["thread"]["thread_id"], title="One")

    agent.edit(given["post"], "Two"), agent.edit(renamed["post"], "Two")

    assert [agent.thread(each["thread"])["title"] for each in (given, renamed)] == ["Ports", "One"]


def test_a_code_fence_is_no_title(agent):
    assert agent.thread(agent.send_message(body="```sh\nnpm test\n```"))["title"] == "npm test"


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        ("## **Done:** fixed `a_b_c` in [the *PR*](https://x.test/a_(b))", "Done: fixed a_b_c in the PR"),
        ("> - [x] _one_ ~~two~~ ***three*** __four five__", "one two three four five"),
        ("![A chart](c.png) <https://x.test/_a_>", "A chart https://x.test/_a_"),
        ("| a | b |\n|---|:-:|\n| 1 | 2 |\n\n---\n```py\nx\n```", "a · b 1 · 2 x"),
        ("See [the run](https://x.test/cut…", "See the run"),
        ("`**kwargs**` and \\*stars\\*", "**kwargs** and *stars*"),
        ("これは**重要**です", "これは重要です"),
    ],
)
def test_marks_are_left_out(markdown, words):
    assert text.preview(markdown) == words


@pytest.mark.parametrize(
    "words",
    ["2 * 3 * 4", "a*b*c", "__init__.py", "snake_case_name", "rm *.py *.js", "src/**/*.ts", "#12 >5", "f[0](x)", "---"],
)
def test_what_only_looks_like_a_mark_stays(words):
    assert text.plain(words) == words
