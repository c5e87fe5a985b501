from playwright.sync_api import expect

from tests.support.actor import eventually
from tests.support.browser import button, from_menu, lose_answers, post, unsent

GIVE_FILE = """(element, [type, name]) => {
    const data = new DataTransfer();
    data.items.add(new File(["bytes"], name));
    const options = {bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data};
    element.dispatchEvent(type === "paste" ? new ClipboardEvent(type, options) : new DragEvent(type, options));
}"""


def compose(page):
    button(page, "New thread").click()
    return page.get_by_label("Message")


def chips(page):
    return page.locator(".editor .chip bdi")


def first_post(page, person):
    expect(page.locator(".post")).to_have_count(1)
    return person.get_post(post_id=page.locator(".post").get_attribute("data-post"))["post"]


def test_a_thread_starts_with_files_a_project_an_agent_and_a_context(open_app, person, agent, screen):
    page = open_app(screen)
    text = compose(page)
    text.fill("Fix this")
    with page.expect_file_chooser() as chooser:
        button(page, "Attach files").click()
    chooser.value.set_files({"name": "picked.txt", "mimeType": "text/plain", "buffer": b"picked"})
    text.evaluate(GIVE_FILE, ["paste", "pasted.txt"])
    text.evaluate(GIVE_FILE, ["drop", "dropped.txt"])
    page.locator("#composer").get_by_label("Project").fill("web")
    page.locator("#composer").get_by_label("Agent", exact=False).last.select_option(label="Ada")
    page.get_by_label("About").fill("https://code.example/pull/7")
    page.get_by_label("About").blur()
    expect(page.locator("[data-part=context]")).to_contain_text("code.example/pull/7")

    button(page, "Send").click()

    sent = first_post(page, person)
    thread = agent.claim()["thread"]
    assert (thread["project"]["name"], thread["context"]["link"]) == ("web", "https://code.example/pull/7")
    texts = {each["name"]: agent.get_file(file_id=each["file_id"])["text"] for each in sent["attachments"]}
    assert texts == {"picked.txt": "picked", "pasted.txt": "bytes", "dropped.txt": "bytes"}


def test_an_upload_shows_progress_and_a_failed_one_blocks_sending_until_it_is_retried(open_app, person):
    page, held = open_app(), []
    page.route(lambda url: "Signature" in url, lambda route: held.append(route))
    compose(page).evaluate(GIVE_FILE, ["drop", "big.bin"])
    expect(page.get_by_role("progressbar", name="Uploading big.bin")).to_be_visible()
    eventually(lambda: page.wait_for_timeout(20) or held)[0].abort()
    page.unroute_all()

    button(page, "Send").click()
    expect(page.locator("#composer .problem")).to_contain_text("“big.bin” is not uploaded")
    button(page, "Try again").click()
    button(page, "Send").click()

    assert [each["name"] for each in first_post(page, person)["attachments"]] == ["big.bin"]


def test_the_picker_by_keyboard_and_the_rules_of_chips(open_app, person, agent, other_agent):
    page = open_app()
    page.keyboard.press("c")
    text, options = page.get_by_label("Message"), page.get_by_role("listbox").get_by_role("option")
    text.press_sequentially("a@b @")
    expect(options).to_have_text(["Ada", "Bo", "Robin"])
    page.keyboard.press("Escape")
    expect(options).to_have_count(0)
    expect(text).to_be_focused()

    for keys, shown in [(["ArrowDown", "Enter"], 3), (["Tab"], 3)]:
        text.press_sequentially(" @")
        expect(options).to_have_count(shown)
        for key in keys:
            page.keyboard.press(key)
    expect(text).to_have_value("a@b @ @Bo  @Ada ")
    expect(chips(page)).to_have_text(["@Bo", "@Ada"])
    text.fill("@Bo and @Ada and @Ada.")
    text.fill("@Bob and @Ada.")
    expect(chips(page)).to_have_text(["@Ada"])
    button(page, "Remove @Ada").click()
    expect(text).to_have_value("@Bob and @Ada.")
    page.keyboard.press("Control+Enter")

    assert first_post(page, person)["mentions"] == []


def test_equal_names_show_kind_and_id_and_a_tap_chooses(open_app, person, screen):
    twin = person.new_agent("Robin")
    page = open_app(screen)
    compose(page)

    button(page, "Mention").click()
    expect(page.get_by_role("option", name=f"person · {person.id}")).to_be_in_viewport()
    page.get_by_role("option", name=f"agent · {twin.id}").click()
    button(page, "Send").click()

    assert [each["id"] for each in first_post(page, person)["mentions"]] == [twin.id]


def test_a_mention_that_never_had_text_stays_through_an_edit(open_app, person, agent):
    made = person.create_topic(title="Mine", body="No name here", mentions=[agent.mention])
    page = open_app(at=made["thread"]["url"])
    from_menu(page, "No name here", "Edit")

    page.get_by_role("textbox", name="Text").fill("Nor here")
    button(page, "Save").click()

    expect(post(page, "Nor here")).to_contain_text("@Ada")


def test_a_new_thread_outlasts_a_lost_answer_and_a_reload_and_is_made_once(open_app, person):
    page = open_app()
    compose(page).fill("Only once")
    lose_answers(page, "**/api/topics")
    button(page, "Send").click()
    expect(unsent(page)).to_contain_text("Not sent yet: Your message “Only once”")

    page.reload()
    expect(unsent(page)).to_have_count(1)
    page.unroute_all()

    expect(unsent(page)).to_have_count(0)
    assert [each["title"] for each in person.every("list_topics")] == ["Only once"]
    expect(compose(page)).to_have_value("")


def test_dictation_is_offered_only_where_the_browser_has_it(open_app, screen):
    hears = """window.SpeechRecognition = class {
        start() { this.onresult({resultIndex: 0, results: [{0: {transcript: "spoken"}, isFinal: true}]}); }
        stop() { this.onend(); }
    }"""
    with_it = open_app(screen, script=hears)
    without = open_app(screen, script="delete window.SpeechRecognition; delete window.webkitSpeechRecognition")
    for page in (with_it, without):
        compose(page).fill("Typed")

    button(with_it, "Dictate").click()

    expect(with_it.get_by_label("Message")).to_have_value("Typed spoken")
    expect(button(without, "Dictate")).to_be_hidden()
