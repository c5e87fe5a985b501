import json
import time

import jwt
import pytest

from tests.fakes.teams import APP_ID
from tests.support.times import later


@pytest.mark.parametrize(
    "wrong",
    [
        {"aud": "another-app"},
        {"iss": "https://example.com"},
        {"exp": 1},
        {"exp": None},
        {"nbf": 4e9},
        {"serviceurl": "http://127.0.0.1:9/"},
        {"serviceurl": None},
        {"kid": "other"},
        {"kid": "unknown"},
    ],
    ids=str,
)
def test_a_token_that_is_wrong_in_any_way_stores_nothing(box, teams, wrong):
    before = box.items()

    assert (teams.deliver(teams.webhook_for("Hello"), **wrong).status_code, box.items()) == (403, before)


def test_an_unsigned_token_and_another_tenant_store_nothing(box, teams):
    before, activity = box.items(), teams.webhook_for("Hello")
    claims = {"iss": "https://api.botframework.com", "aud": "the-app-id", "serviceurl": teams.service_url, "exp": 4e9}
    tokens = [
        jwt.encode(claims, None, "none", {"kid": "teams"}),
        jwt.encode(claims, "k" * 32, "HS256", {"kid": "teams"}),
    ]

    responses = [teams.post(json.dumps(activity), {"authorization": f"Bearer {token}"}) for token in tokens]
    responses += [teams.deliver(activity | {"channelData": {"tenant": {"id": "another"}}})]

    assert ({each.status_code for each in responses}, box.items()) == ({403}, before)


def test_a_new_key_and_five_minutes_of_skew_are_accepted_and_other_activities_ignored(person, teams):
    teams.endorsements["new"] = ["msteams"]

    assert teams.deliver(teams.webhook_for("Hello"), kid="new", exp=time.time() - 200).status_code == 200
    teams.write("", type="conversationUpdate")

    assert len(person.posts(person.rows()[0])) == 1


def test_an_answer_to_the_first_of_two_channel_threads_lands_under_the_first(person, agent, teams):
    teams.write("First", under="100")
    teams.write("Second", under="200")
    rows = {row["title"]: row for row in person.rows()}
    for title in rows:
        agent.create_post(thread_id=rows[title]["thread_id"], questions=[{"prompt": title, "options": ["Yes", "No"]}])

    teams.write("2", under="100")

    assert {each.text.partition("\n")[0]: each.chat[-3:] for each in teams.shown} == {"First": "100", "Second": "200"}
    assert [person.section(rows[title]) for title in ("First", "Second")] == ["sent", "waiting"]


def test_a_code_in_a_channel_pairs_nobody(person, teams):
    sam = person.new_person("Sam")

    teams.write(sam.pair_channel(channel="teams")["code"], under="100", sender="29:sam")

    assert not any(each["pairing"] for each in sam.list_channels()["items"])


def test_replies_follow_a_new_service_url_and_a_new_token(box, person, agent, teams):
    teams.service_url, teams.token = f"{teams.url}/emea/", "renewed"
    teams.write("Hello")

    agent.reply(person.rows()[0])
    with later(seconds=5):
        box.run_schedule()

    assert teams.texts == ["A reply"]


def test_files_and_pictures_are_kept_and_our_token_goes_to_no_other_host(person, teams):
    teams.files = {"/sharepoint/plan": b"A plan", "/amer/picture": b"pixels"}
    file = {"downloadUrl": f"{teams.url}/sharepoint/plan"}

    teams.write(
        "",
        attachments=[
            {"contentType": "application/vnd.microsoft.teams.file.download.info", "name": "plan.pdf", "content": file},
            {"contentType": "image/*", "contentUrl": f"{teams.url}/amer/picture"},
            {"contentType": "image/png", "contentUrl": "http://127.0.0.1:9/picture"},
        ],
    )

    [post] = person.posts(person.rows()[0])
    assert [each["media_type"] for each in post["attachments"]] == ["application/pdf", "image/png"]
    assert "not the provider's own" in post["body"]


@pytest.mark.parametrize("form", ["api://{}", "api://botid-{}"])
def test_a_token_may_name_the_app_by_its_uri(teams, form):
    statuses = [
        teams.deliver(teams.webhook_for("Hello"), aud=form.format(app)).status_code for app in (APP_ID, "other")
    ]

    assert statuses == [200, 403]


def test_approvals_and_diffs_go_to_the_personal_chat_and_the_channel_is_told_only_that(person, agent, teams):
    teams.write("Tidy the shop", under="100")
    [thread] = person.rows()
    diff_id = agent.create_upload(name="changes.diff", text="+payroll")["file_id"]

    agent.reply(thread, "Starting")
    asked = agent.ask_to_run("cat payroll", reply_to=person.posts(thread)[0]["post_id"])
    agent.reply(thread, "The payroll is tidy", attachment_ids=[diff_id])
    agent.reply(thread, "```diff\n+payroll\n```")
    teams.write("/inbox", under="100")

    in_channel = [each.text for each in teams.shown if each.chat.endswith("100")]
    personal = [each for each in teams.shown if not each.chat.endswith("100")]
    assert [("personal chat" in each, "payroll" in each) for each in in_channel] == [
        (False, False),
        *[(True, False)] * 4,
    ]
    assert ["payroll" in each.text for each in personal] == [True] * 3
    teams.write("", tap="Allow", quoting=personal[0])
    assert person.question(asked)["chosen"] == ["Allow"]
