import re

from tests.fakes.channels import paired
from tests.support.actor import sign_in


def test_each_first_step_is_ticked_once_it_has_happened_and_then_the_list_goes(box, person, agent):
    cookie = sign_in(box, person.create_sign_in_link()["link"])

    def ticks():
        page = box.request("GET", "/app", headers={"cookie": cookie}).text
        return [each == "Done" for each in re.findall('class="tick" role="img" aria-label="([^"]+)"', page)]

    assert ticks() == [False, False, False]
    thread = person.assign(agent)
    agent.finish(agent.claim(), body="No luck", failed=True), person.close(thread)
    assert ticks() == [False, False, False]
    person.reply(thread), agent.finish(agent.claim(), body="Done"), person.close(thread)
    assert ticks() == [True, False, False]
    with paired("telegram", person):
        assert ticks() == [True, True, False]
    terminal = {"id": "one", "client": "claude", "state": "idle", "title": "Hello", "project": "shop"}
    agent.report_conversations(reporter="hooks", machine="laptop", conversations=[terminal])
    assert ticks() == []
