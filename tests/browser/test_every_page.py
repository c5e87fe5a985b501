"""What holds on every page and dialog, with markup in every field that users supply."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.actor import eventually
from tests.support.browser import button, reply_box
from tests.support.changes import with_changes
from tests.support.server import Server

MARKUP = "<img src=x onerror=alert(1)><b>'\"x</b>" + "w" * 70
SIDEWAYS = """[...document.querySelectorAll('html, #rows, .scroller, .toolbar, .pane-header, dialog[open]')]
    .filter(each => each.scrollWidth > each.clientWidth).map(each => each.outerHTML.slice(0, 80))"""
# A row's title covers its row, and a link inside a sentence is exempt.
SMALL_TARGETS = """[...document.querySelectorAll('a, button, input, select, summary')]
    .filter(each => each.checkVisibility() && !each.matches('.prose a, .row .title, p.muted > a'))
    .filter(each => {
        const {width, height} = (each.closest('label') ?? each).getBoundingClientRect();
        return Math.min(width, height) < 43.5;
    }).map(each => each.outerHTML.slice(0, 120))"""


def pages(page, server, person):
    """Leads the browser through the app, and yields at each stop."""
    agent, group_id = person.new_agent(MARKUP), person.new_group(name=MARKUP)
    person.update_profile(name=MARKUP)
    file_id = agent.create_upload(name=MARKUP, text="Text")["file_id"]
    context = person.put_context(title=MARKUP, link="javascript:alert(1)")["context"]["context_id"]
    body = f"{MARKUP}\n\n[link](javascript:alert(1)) <javascript:alert(1)>\n\n```js\nlet a = '{'x' * 300}' // 1\n```"
    question = {"prompt": MARKUP, "options": [MARKUP, "No"], "recommended": "No", "holds_up": [MARKUP]}
    fields = {"title": MARKUP, "project": MARKUP, "category": MARKUP, "description": MARKUP, "context_id": context}
    made = agent.create_topic(body=body, tags=[MARKUP], questions=[question], attachment_ids=[file_id], **fields)
    thread, first = made["thread"], made["post"]
    memory = person.create_topic(body=MARKUP, tags=["memory", MARKUP], group_id=group_id)["thread"]
    person.settle(memory, MARKUP)
    branch = agent.create_subthread(parent_post_id=first["post_id"], title=MARKUP, body=MARKUP)["thread"]
    agent.edit(first, f"Now {body}", mentions=[person.mention])
    action = {"kind": "other", "tool": MARKUP, "input": {MARKUP: MARKUP}, "cwd": MARKUP}
    approval = agent.ask_to(action, prompt=MARKUP, options=[{"label": MARKUP, "detail": MARKUP}])
    person.save_draft(thread_id=thread["thread_id"], body=f"</textarea>{MARKUP}")
    eventually(lambda: len(person.search(query="onerror")["items"]) == 4)

    paths = ["/app", "/app/threads", "/app/memory", "/app/search?q=onerror", "/app/settings"]
    for url in [
        *(server.url + path for path in paths),
        branch["url"],
        f"{first['url']}/alone",
        f"{first['url']}/history",
    ]:
        page.goto(url)
        expect(page.locator("main")).to_contain_text(MARKUP)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        yield url
    page.goto(thread["url"])
    expect(reply_box(page)).to_have_value(f"</textarea>{MARKUP}")
    yield "thread"
    page.goto(approval["url"])
    expect(page.locator(".question [data-allows]").first).to_be_enabled()
    yield "approval"
    page.keyboard.press("a")
    expect(page.locator("#review [data-allows]").first).to_be_enabled()
    yield "review"
    check = {"revision": "1-abc", "command": MARKUP, "passed": False, "output": MARKUP}
    pull = {"url": "https://example.com/1", "branch": MARKUP, "state": "open"}
    diff = f"--- a/{MARKUP}\n+++ b/{MARKUP}\n@@ -0,0 +1 @@\n+{MARKUP}\n"
    named = dict.fromkeys(["branch", "base", "machine"], MARKUP) | {"notes": [MARKUP], "pull_request": pull}
    page.goto(with_changes(person, agent, diff=diff, check=check, **named)["url"])
    yield "a thread with changes"
    page.locator(".changes-bar").click()
    expect(page.locator("#changes")).to_contain_text(MARKUP)
    yield "changes"
    page.goto(memory["url"])
    yield "settled"
    for key in "ics?":
        page.keyboard.press(key)
        expect(page.get_by_role("dialog")).to_be_visible()
        yield key
        page.keyboard.press("Escape")
    button(page, "Post menu").click()
    yield "menu"
    button(page, "Edit").click()
    page.get_by_role("textbox", name="Text").press_sequentially(" @")
    expect(page.get_by_role("listbox")).to_contain_text(MARKUP)
    yield "editor"
    for path in ("/app/threads/none", "/sign-in"):
        page.goto(server.url + path)
        yield path


def test_markup_is_text_axe_finds_nothing_serious_and_everything_fits(open_app, server, person, screen):
    page, axe, found = open_app(screen), Axe(), []

    for stop in pages(page, server, person):
        violations = []
        # Only colours differ between the themes.
        for theme, rules in [("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}), ("light", {})]:
            page.emulate_media(color_scheme=theme)
            violations += axe.run(page, options=rules | {"resultTypes": ["violations"]}).response["violations"]
        problems = [
            *(
                (each["id"], each["nodes"][0]["html"])
                for each in violations
                if each["impact"] in ("serious", "critical")
            ),
            *page.locator('img[src="x"], b, a[href^="javascript" i]').all(),
            *page.evaluate(SIDEWAYS),
            *(page.evaluate(SMALL_TARGETS) if screen == "phone" else []),
        ]
        found += [f"{stop}: {problem}" for problem in problems]

    assert not found, "\n".join(found)


def test_the_policy_allows_no_inline_script(browser, server):
    with browser.new_page() as page:
        page.goto(f"{server.url}/sign-in")

        page.evaluate("document.head.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")

        assert page.evaluate("window.ran") is None


def test_it_can_be_installed_and_says_so_when_the_server_is_gone(open_app, tmp_path):
    with Server(tmp_path / "data") as server:
        page = open_app(link=server.link, service_workers="allow")
        page.evaluate("navigator.serviceWorker.ready.then(() => true)")
        manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
        assert (manifest["errors"], manifest["manifest"]["display"]) == ([], "kStandalone")
        assert all(
            page.request.get(icon["url"]).body().startswith(b"\x89PNG") for icon in manifest["manifest"]["icons"]
        )

    page.goto(f"{server.url}/app")

    expect(page.get_by_role("heading", name="Threadbox cannot be reached")).to_be_visible()
