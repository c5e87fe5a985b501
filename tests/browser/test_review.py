"""Reading diffs, attachments and diagrams, commenting, and steering a round."""

import pytest
from playwright.sync_api import expect

from tests.support.actor import eventually
from tests.support.browser import button, comment_on, reply_box, tap

DIFF = """diff --git a/app.py b/app.py
index 1111111..2222222 100644
--- a/app.py
+++ b/app.py
@@ -10,3 +10,4 @@ def pay():
 def fee():
-    return 5
+    # <b>Free</b> today
+    return 0
 end = True
diff --git a/old name.md b/new name.md
similarity index 100%
rename from old name.md
rename to new name.md
diff --git a/logo.png b/logo.png
index 3333333..4444444 100644
Binary files a/logo.png and b/logo.png differ
"""


def attached(agent, name, text):
    return agent.send_message(body="See", attachment_ids=[agent.create_upload(name=name, text=text)["file_id"]])


def plan(agent, text, **message):
    return agent.ask_to({"kind": "plan", "tool": "Plan", "input": {"plan": text}}, message=message)


def select(locator):
    locator.evaluate("it => getSelection().selectAllChildren(it)")


def saved_comments(person, sent):
    return [each["text"] for each in (person.get_draft(thread_id=sent["thread_id"])["draft"] or {}).get("comments", [])]


def fits_its_width(page):
    return page.evaluate(
        "[...document.querySelectorAll('dialog[open], .scroller')].every(it => it.scrollWidth <= it.clientWidth)"
    )


def test_a_diff_shows_by_file_unified_or_side_by_side(open_app, agent, screen):
    page = open_app(screen, at=attached(agent, "fix.patch", DIFF)["url"])

    tap(page, page.get_by_role("link", name="fix.patch"))

    expect(page.locator("#attachment summary")).to_have_text(
        ["app.py+2−1", "old name.md → new name.mdRenamed", "logo.pngBinary"]
    )
    removed, added = page.locator("#attachment .removed"), page.locator("#attachment .added").first
    expect(added).to_have_text("+    # <b>Free</b> today")
    assert (removed.get_attribute("data-old"), added.get_attribute("data-new")) == ("11", "11")
    expect(removed.locator(".k")).to_have_text("return")
    assert removed.bounding_box()["y"] < added.bounding_box()["y"]
    tap(page, page.get_by_text("Side by side"))
    expect(page.locator(".twin")).to_have_count(2)
    assert (removed.bounding_box()["y"], fits_its_width(page)) == (added.bounding_box()["y"], True)


def test_five_thousand_lines_open_folded_on_a_phone_and_take_a_comment(open_app, person, agent):
    lines = "".join(f"+value_{number} = {number}\n" for number in range(500))
    sent = attached(
        agent, "big.diff", "".join(f"--- /dev/null\n+++ b/f{each}.py\n@@ -0,0 +1,500 @@\n{lines}" for each in range(10))
    )
    page = open_app("phone", at=sent["url"])
    tap(page, page.get_by_role("link", name="big.diff"))
    expect(page.locator(".attachment-facts")).to_contain_text("10 files +5000 −0")

    tap(page, page.get_by_text("f9.py"))
    tap(page, page.locator('[data-path="f9.py"] [data-new="498"]'))
    comment_on(page, page.locator('[data-path="f9.py"] [data-new="500"]'), "Why these?")
    tap(page, button(page, "Back to my reply, with 1 comment"))
    tap(page, button(page, "Send 1 comment"))

    [comment] = eventually(lambda: agent.check(sent)["reply"])["comments"]
    assert (comment["path"], comment["line"], comment["end_line"], comment["text"]) == ("f9.py", 498, 500, "Why these?")
    assert comment["quote"] == "+value_497 = 497\n+value_498 = 498\n+value_499 = 499"


def test_comments_on_words_and_lines_survive_a_reload_and_reach_another_device(open_app, person, agent):
    sent = agent.send_message(body=f"I made it **free** for all.\n\n```diff\n{DIFF}```")
    desk = open_app(at=sent["url"])
    select(desk.locator(".post strong"))
    comment_on(desk, None, "Not for all")
    desk.locator(".removed").click()
    desk.keyboard.press("c")
    desk.keyboard.type("Keep thi")
    desk.reload()
    expect(desk.locator(".draft-comments bdi")).to_have_text(["Not for all", "Keep thi"])
    eventually(lambda: saved_comments(person, sent) == ["Not for all", "Keep thi"])

    phone = open_app("phone", at=sent["url"])
    comment_on(phone, phone.locator(".removed"), "Keep this")
    eventually(lambda: saved_comments(person, sent) == ["Not for all", "Keep this"])
    comment_on(desk, desk.locator(".added").last, "And test it")
    expect(desk.locator(".draft-comments bdi")).to_have_text(["Not for all", "Keep this", "And test it"])
    button(desk, "Send 3 comments").click()

    comments = eventually(lambda: agent.check(sent)["reply"])["comments"]
    assert [(each["quote"], each["line"], each["removed"]) for each in comments] == [
        ("free", None, False),
        ("-    return 5", 11, True),
        ("+    return 0", 12, False),
    ]
    expect(desk.locator(".post .comment small")).to_have_text(["Comment", "app.py, removed line 11", "app.py, line 12"])
    assert saved_comments(person, sent) == []


def test_a_comment_on_a_plan_that_was_replaced_meanwhile_does_not_deny_the_new_one(open_app, person, agent):
    first = plan(agent, "1. Sand\n2. Paint")
    page = open_app(at=first["url"])
    page.locator(".posts").get_by_text("Sand", exact=True).click()
    page.locator("#comment-button").click()
    page.keyboard.type("Gen")

    agent.close_question(post_id=first["post_id"])
    second = plan(agent, "1. Sand\n2. Varnish", reply_to=first["post_id"])
    expect(page.locator(".plan-changes ins")).to_have_text("Varnish")
    page.keyboard.type("tly")
    button(page, "Add to my reply").click()
    button(page, "Send 1 comment").click()

    assert eventually(lambda: person.posts(first)[2:])[0]["comments"][0]["text"] == "Gently"
    assert person.question(second)["state"] == "open"


def test_a_command_is_edited_before_it_is_allowed_and_the_record_shows_both(open_app, person, agent, screen):
    action = {"kind": "command", "tool": "Bash", "input": {"command": "rm -rf build", "timeout": 5}, "editable": True}
    asked = agent.ask_to(action)
    agent.ask_to_run(reply_to=asked["post_id"])
    page = open_app(screen, at=asked["url"])

    tap(page, button(page.locator(".approval"), "Edit"))
    page.get_by_label("Command", exact=True).fill("rm -rf build/tmp")
    tap(page, button(page, "Allow as edited"))

    expect(page.locator(".approval.answered")).to_contain_text("Allowed only as edited")
    expect(page.locator(".approval.answered .block")).to_have_text("rm -rf build")
    expect(page.locator(".answer .block").first).to_have_text("rm -rf build/tmp")
    assert agent.check(asked)["reply"]["answers"][0]["edited_input"] == {"command": "rm -rf build/tmp", "timeout": 5}


@pytest.mark.parametrize(("name", "shown"), [("notes.md", "h1"), ("notes.txt", '[data-new="1"]')])
def test_attached_markdown_and_text_open_in_the_app(open_app, agent, name, shown):
    page = open_app(at=attached(agent, name, "\ufeff# Notes <script>alert(1)</script>\r\nMore\r\n")["url"])

    page.get_by_role("link", name=name).click()

    expect(page.locator(f"#attachment .stack {shown}")).to_contain_text("Notes <script>alert(1)</script>")


def test_a_diagram_is_drawn_and_its_library_loads_only_then(open_app, agent):
    sent = agent.send_message(body="No picture")
    page = open_app(at=sent["url"])
    asked_for = []
    page.on("request", lambda request: asked_for.append(request.url))
    page.reload()
    assert not [each for each in asked_for if "/diagrams/" in each]

    chart = 'flowchart LR\n  A["Basket"] --> B[Till]'
    agent.send_message(body=f"```mermaid\n{chart}\n```\n\n```mermaid\nnonsense\n```", reply_to=sent["post_id"])

    picture = page.get_by_role("img", name="Diagram")
    expect(picture).to_be_visible()
    eventually(lambda: picture.evaluate("it => it.naturalWidth") > 100)
    assert page.frames[1].evaluate("origin") == "null"
    assert "Till" in picture.get_attribute("src")
    expect(page.locator("small.diagram")).to_contain_text("could not be drawn")
    expect(page.locator("pre:visible")).to_have_text(["nonsense"])


def test_a_round_shows_its_worker_its_progress_and_takes_interrupt_and_retry(open_app, person, agent, screen):
    page = open_app(screen)
    button(page, "New thread").click()
    page.locator("#composer [name=assignee]").select_option(agent.id)
    expect(page.locator("#composer")).to_contain_text("None of this agent’s workers is online", use_inner_text=True)
    thread = person.assign(agent)
    page.goto(f"{person.place.url}/app/threads/{thread['thread_id']}")
    work = page.locator("#thread-work")
    expect(work).to_contain_text("None of its workers is online")

    round = agent.claim()
    agent.report_progress(round_id=round["round_id"], doing="Sanding", checklist=[{"text": "Sand"}, {"text": "Paint"}])
    expect(work.locator(".doing")).to_have_text("Sanding")
    reply_box(page).fill("Use the blue")
    agent.report_progress(
        round_id=round["round_id"], doing="Painting", checklist=[{"text": "Sand", "status": "completed"}]
    )
    expect(work.get_by_role("img", name="Done", exact=True)).to_have_count(1)
    tap(page, button(page, "Interrupt and send"))

    round = eventually(agent.claim)
    assert [each["body"] for each in round["inputs"]] == ["Use the blue"]
    agent.finish(round, body="No paint", failed=True)
    tap(page, button(work, "Retry"))
    assert [each["body"] for each in eventually(agent.claim)["inputs"]] == ["Use the blue"]


def test_a_triple_click_quotes_one_line_and_either_side_of_an_unchanged_line_can_be_tapped(open_app, agent):
    sent = agent.send_message(body=f"```diff\n{DIFF}```")
    page = open_app(at=sent["url"])

    page.locator(".removed").click(click_count=3)
    comment_on(page, None, "One")
    page.get_by_text("Side by side").click()
    comment_on(page, page.locator(".twin").last, "Two")

    expect(page.locator(".draft-comments small")).to_have_text(["app.py, removed line 11", "app.py, line 13"])


def test_comments_stop_where_the_reply_is_full_and_it_can_still_be_sent(open_app, agent):
    sent = agent.send_message(body=f"```diff\n{DIFF}```")
    page = open_app(at=sent["url"])
    comment_on(page, page.locator(".removed"), "語" * 3_950)
    page.locator(".added").last.click()
    page.locator("#comment-button").click()
    box = page.locator("#comment textarea")

    box.fill("語" * 4_000)

    assert "no room" in box.evaluate("it => it.validationMessage")
    box.fill("語" * 3_850)
    button(page, "Add to my reply").click()
    page.locator(".added").first.click()
    page.locator("#comment-button").click()
    expect(page.get_by_text("no room for more comments")).to_be_visible()
    button(page, "Send 2 comments").click()
    assert len(eventually(lambda: agent.check(sent)["reply"])["comments"]) == 2


def test_c_comments_in_the_diff_viewer(open_app, agent):
    page = open_app(at=attached(agent, "fix.patch", DIFF)["url"])
    page.get_by_role("link", name="fix.patch").click()
    page.locator("#attachment .removed").click()

    page.keyboard.type("cKeep this")

    expect(page.get_by_label("Your comment")).to_have_value("Keep this")


def test_search_finds_a_command_as_it_was_edited(open_app, person, agent):
    asked = agent.ask_to({"kind": "command", "tool": "Bash", "input": {"command": "make"}, "editable": True})
    answer = {"post_id": asked["post_id"], "choices": ["Allow"], "edited_input": {"command": "make distclean"}}
    person.create_post(thread_id=asked["thread_id"], answers=[answer])
    eventually(lambda: person.section(asked) == "sent")

    expect(open_app(at="/app/search?q=distclean").locator(".row mark")).to_have_text("distclean")
