"""Pushes in Chromium, and their settings. DevTools stands in for its push service, with what the fake one got."""

import json
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.support.actor import eventually
from tests.support.browser import button, launch

SUBSCRIBING = """
PushManager.prototype.subscribe = async ({ applicationServerKey }) => window.subscribeWith(applicationServerKey);
"""
# Notifications are listed only once this one shows: Chromium can drop one that is still on its way.
WATCHING = """() => {
    self.hasShown = false;
    const show = ServiceWorkerRegistration.prototype.showNotification.bind(registration);
    registration.showNotification = (...given) => show(...given).then(() => (self.hasShown = true));
}"""


@pytest.fixture(scope="module")
def browser(playwright):
    yield (whole := launch(playwright, whole=True))
    whole.close()


class Device:
    def __init__(self, open_app, push_service, screen="desk"):
        self.page = open_app(
            screen, at="/app/settings", script=SUBSCRIBING, service_workers="allow", permissions=["notifications"]
        )
        self.page.expose_function("subscribeWith", partial(self._subscribe, push_service))
        button(self.page, "Turn on").click()
        expect(self.page.get_by_text("This device", exact=True)).to_be_visible()
        self._devtools, self._registrations = self.page.context.new_cdp_session(self.page), []
        self._devtools.on(
            "ServiceWorker.workerRegistrationUpdated", lambda event: self._registrations.extend(event["registrations"])
        )
        self._devtools.send("ServiceWorker.enable")
        [self.worker] = self.page.context.service_workers

    def _subscribe(self, push_service, key):
        self.subscriber = push_service.subscribe(key)
        return self.subscriber.json

    def receive(self):
        eventually(lambda: self.subscriber.pushes and self.page.evaluate("1") and self._registrations)
        push, registration = self.subscriber.pushes.pop(0), self._registrations[0]
        message = {
            "origin": registration["scopeURL"],
            "registrationId": registration["registrationId"],
            "data": json.dumps(push),
        }
        self.worker.evaluate(WATCHING)
        self._devtools.send("ServiceWorker.deliverPushMessage", message)
        eventually(lambda: self.worker.evaluate("self.hasShown"))
        return eventually(
            lambda: next((each for each in self.alerts() if each["body"] == push["notification"]["body"]), None)
        )

    def alerts(self):
        return self.worker.evaluate(
            """async () => (await registration.getNotifications()).map(({ title, body, actions }) =>
                ({ title, body, buttons: actions.map((each) => each.title) }))"""
        )

    def tap(self, action=""):
        """Only the operating system can really tap one."""
        self.worker.evaluate(
            """async (action) => {
                const [notification] = await registration.getNotifications();
                const event = new NotificationEvent("notificationclick", { notification, action });
                await new Promise((resolve) => { event.waitUntil = resolve; dispatchEvent(event); });
            }""",
            action,
        )


def test_a_push_shows_its_notification_and_its_button_answers(open_app, agent, push_service):
    device = Device(open_app, push_service)
    sent = agent.ask("Deploy now?", subject="Release")

    assert device.receive() == {"title": "Ada · Release", "body": "Deploy now?", "buttons": ["Yes", "No"]}
    device.tap("1")

    assert agent.check(sent)["reply"]["answers"][0]["choices"] == ["No"]
    assert device.alerts() == []


def test_an_answer_from_a_push_that_gets_no_reply_is_sent_by_the_next_page(open_app, person, agent, push_service):
    device = Device(open_app, push_service)
    device.page.goto("about:blank")
    sent = agent.ask()
    device.receive()
    device.worker.evaluate("() => { self.working = fetch; self.fetch = () => Promise.reject(new TypeError()); }")

    device.tap("1")
    assert "Not sent yet" in eventually(device.alerts)[0]["body"]
    device.worker.evaluate("() => { self.fetch = self.working; }")
    device.page.goto(f"{person.place.url}/app/memory")

    assert eventually(lambda: person.question(sent)["chosen"]) == ["No"]


def test_a_late_button_says_why_not_and_a_tap_opens_the_post(open_app, person, agent, push_service):
    device = Device(open_app, push_service)
    device.page.goto("about:blank")
    sent = agent.ask()
    device.receive()
    person.answer(sent, "Yes")

    device.tap("1")
    assert "already answered" in eventually(device.alerts)[0]["body"]
    device.worker.evaluate("() => { clients.openWindow = async (address) => { self.opened = address; }; }")
    device.tap()

    assert device.worker.evaluate("self.opened") == sent["url"]


def test_alerts_that_were_read_elsewhere_close_and_some_options_are_never_shown_as_all(
    open_app, person, agent, push_service
):
    device = Device(open_app, push_service)
    read, _ = agent.ask("Read"), device.receive()
    agent.ask("Unread", "ABC")
    assert device.receive()["buttons"] == []

    person.see(person.posts(read)[0])
    device.page.reload()

    eventually(lambda: [each["body"] for each in device.alerts()] == ["Unread"])


def test_settings_choose_kinds_send_a_test_and_set_quiet_hours(open_app, person, push_service, screen):
    device = Device(open_app, push_service, screen)
    page = device.page
    page.get_by_text("This device", exact=True).click()
    page.get_by_label("Work is finished").uncheck()
    page.get_by_label("Show the first words").uncheck()
    button(page.locator("[id^=device-]"), "Save").click()
    eventually(
        lambda: (
            [(each["kinds"], each["previews"]) for each in person.every("list_devices")]
            == [(["mention", "request"], False)]
        )
    )
    page.get_by_role("button", name="Send a test").click()
    assert device.receive()["body"] == "Pushes reach this device."

    page.get_by_label("Quiet hours").check()
    page.get_by_label("Until").first.fill("06:30")
    button(page, "Save quiet hours").click()

    assert eventually(lambda: person.get_profile()["quiet_hours"]) == {
        "start": "22:00",
        "end": "06:30",
        "except_stopped": False,
    }
    assert person.get_profile()["device_time_zone"]


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("delete window.PushManager; navigator.standalone = false", "add Threadbox to the Home Screen"),
        ("Object.defineProperty(window, 'isSecureContext', { value: false })", "only over HTTPS"),
        ("Object.defineProperty(Notification, 'permission', { value: 'denied' })", "blocked for this site"),
    ],
)
def test_settings_explain_why_a_browser_cannot_do_push(open_app, script, words):
    page = open_app(at="/app/settings", script=script)

    expect(page.locator("#this-device")).to_contain_text(words)
    expect(button(page, "Turn on")).to_be_disabled()


def test_settings_make_a_subscription_and_show_its_secret_once(open_app, person, agent):
    page = open_app(at="/app/settings")
    page.get_by_text("Send activity to a URL").click()
    page.get_by_role("textbox", name="URL").fill("http://127.0.0.1:9/hook")
    page.locator("#new-subscription [name=agent_id]").select_option(label="Ada")
    page.get_by_label("Edits").check()
    button(page, "Subscribe").click()

    expect(page.locator("#secret .copyable")).to_contain_text("whsec_")
    assert [each["kinds"] for each in agent.every("list_subscriptions")] == [["edit"]]
