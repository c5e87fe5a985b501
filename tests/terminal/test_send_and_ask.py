import pytest

from tests.support.actor import eventually


def asked_of(person):
    [row] = eventually(lambda: [row for row in person.rows() if row["section"] == "stopped"])
    return {"thread_id": row["thread_id"], "post_id": row["question"]["post_id"]}


def test_send_as_an_agent_lands_in_new_and_reuses_the_agent(server, person):
    for text in ("\ufeffPassed\r\n", "Failed"):
        done = server.run("send", "--as", "CI", "--thread", "Nightly", "--project", "web", input=text, actor=person)

    [row] = person.rows()
    assert (row["title"], row["project"]["name"], done.stdout.strip()) == ("Passed", "web", person.posts(row)[1]["url"])
    eventually(lambda: person.row(row)["unseen"] == 2)
    assert ([each["name"] for each in person.list_agents()["items"]], len(person.list_tokens()["items"])) == (["CI"], 2)


def test_lines_that_end_in_a_carriage_return_alone_are_all_kept(server, person):
    server.run("send", input="First line\rSecond\rThird\r", actor=person)

    assert person.posts(eventually(person.rows)[0])[0]["body"] == "First line\nSecond\nThird\n"


def test_send_to_an_agent_queues_it_once(server, person, agent):
    for _ in range(2):
        assert server.run("send", "Go", "--to", "ada", "--request-id", "once", actor=person).returncode == 0
    unknown = server.run("send", "Go", "--to", "Nobody", actor=person)

    assert ([post["body"] for post in agent.claim()["inputs"]], agent.claim()) == (["Go"], None)
    assert (unknown.returncode, 'No agent is called "Nobody": Ada' in unknown.stderr) == (1, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "needs text"), ("x" * 200_000, "100,000"), ("\udcff", "not UTF-8")],
    ids=["empty", "long", "bytes"],
)
def test_send_names_what_is_wrong_with_its_input(server, person, text, cause):
    done = server.run("send", input=text, actor=person)

    assert (done.returncode, cause in done.stderr, person.rows()) == (1, True, [])


def test_ask_prints_its_own_persons_answer_and_nothing_else(server, person, agent):
    with server.running("ask", "Deploy now?", "--option", "Yes", "--option", "No", actor=agent) as asking:
        asked = asked_of(person)
        person.reply(asked, "Let me think")
        person.answer(asked, "No")
        printed, said = asking.communicate(timeout=30)

    assert (asking.returncode, printed, "Let me think" in said) == (0, "No\n", True)


def test_words_answer_a_question_without_options(server, person):
    with server.running("ask", "Which branch?", actor=person) as asking:
        asked = asked_of(person)
        person.reply(asked, "main")
        assert (asking.communicate(timeout=30)[0], asking.returncode) == ("main\n", 0)

    assert person.posts(asked)[0]["questions"][0]["state"] == "withdrawn"


@pytest.mark.parametrize("ending", ["dismissed", "closed", "expired"])
def test_ask_fails_if_the_question_ends_unanswered(server, person, agent, ending):
    with server.running("ask", "Deploy now?", "--timeout", "1" if ending == "expired" else "99", actor=agent) as asking:
        if ending == "dismissed":
            person.close_question(post_id=asked_of(person)["post_id"])
        elif ending == "closed":
            person.close(asked_of(person))
        printed, said = asking.communicate(timeout=30)

    assert (asking.returncode, printed, ending in said) == (3, "", True)


def test_interrupting_ask_withdraws_the_question(server, person, agent):
    with server.running("ask", "Deploy now?", actor=agent) as asking:
        asked = asked_of(person)
        asking.stderr.readline()
        asking.terminate()
        assert asking.wait(20) != 0

    assert person.posts(asked)[0]["questions"][0]["state"] == "withdrawn"


def test_ask_waits_through_a_restart_of_the_server(own_server):
    with own_server.running("ask", "Deploy now?", "--option", "Yes") as asking:
        asked = asked_of(own_server.person)
        own_server.restart()
        own_server.person.answer(asked, "Yes")

        assert asking.communicate(timeout=30)[0] == "Yes\n"
