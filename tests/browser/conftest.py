import json
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import SCREENS, launch, sign_in
from tests.support.server import shared_server, someone_new

server, person = shared_server, someone_new
expect.set_options(timeout=15_000)


# Not for the session: Playwright keeps an event loop running, which the tests of other folders cannot have.
@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def browser(playwright):
    return launch(playwright)


@pytest.fixture
def open_app(browser, person, request):
    contexts, errors, failed_before = [], [], request.session.testsfailed

    def open_app(screen="desk", link=None, at=None, script=None, undo=0.3, steady=0, **options):
        """`undo` is for how many seconds a decision is held, and `steady` for how many a button must stand still.

        With None, each is the app's own time. Whatever arrives may move a button just as a test taps it.
        """
        contexts.append(browser.new_context(**SCREENS[screen] | {"service_workers": "block"} | options))
        contexts[-1].set_default_timeout(15_000)
        times = {"undoMilliseconds": undo, "steadyMilliseconds": steady}
        chosen = {name: seconds * 1000 for name, seconds in times.items() if seconds is not None}
        contexts[-1].add_init_script(f"Object.assign(window, {json.dumps(chosen)}); {script or ''}")
        contexts[-1].on("weberror", lambda raised: errors.append(raised.error.message))
        page = contexts[-1].new_page()
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        if link:
            sign_in(page, link)
        else:
            # The same request as the sign-in page makes, which saves every test two page loads.
            code = person.create_sign_in_link()["link"].rpartition("=")[2]
            page.request.post(f"{person.place.url}/sign-in", form={"code": code}, max_redirects=0)
        if at or not link:
            page.goto(urljoin(person.place.url, at or "/app"))
        return page

    yield open_app
    for context in contexts:
        for page in context.pages:
            page.unroute_all(behavior="ignoreErrors")
            if request.session.testsfailed > failed_before:
                print(f"{page.url} showed:\n{page.locator('body').aria_snapshot()[:5000]}")
        context.close()
    assert errors == []


@pytest.fixture(params=SCREENS)
def screen(request):
    return request.param
