"""Seeded keys, taps and typing in two browsers, among arrivals, withdrawals, closed tabs and a bad network."""

import itertools
import random
import re
from collections import Counter, defaultdict
from contextlib import suppress

from httpx2 import TransportError
from playwright.sync_api import Error

from tests.support.actor import Refused
from tests.support.browser import reply_box, until

# Notes what is marked at the very moment of each key or tap, before the app has heard of it.
WATCHER = """
const note = (place, button) => place && button && window.aimedAt(place.dataset.post, button.value);
addEventListener("keydown", ({key, target}) => {
    const place = !target.matches("textarea, [type=text]") && /^[1-9]$/.test(key) && document.querySelector(".target");
    note(place, place && place.querySelectorAll("[data-number], .option input")[key - 1]);
}, true);
addEventListener("pointerdown", ({target}) => {
    const button = target.closest("[data-one-tap]") ?? target.closest(".option")?.querySelector("input");
    note(target.closest("[data-post]"), button);
}, true);
// And all that the app says it has accepted, undone or not sent.
new MutationObserver((changes) => {
    for (const {target, addedNodes} of changes) {
        if (target.closest?.("#outcome, #unsent")) addedNodes.forEach((each) => window.said(each.textContent));
    }
}).observe(document, {childList: true, subtree: true});
"""
MOVES = {"arrive": 3, "edit": 1, "withdraw": 2, "open": 4, "leave": 2, "key": 5, "tap": 3, "undo": 1}
MOVES |= {"type_in_a_card": 3, "type_a_reply": 3, "send": 3, "keep_both": 1, "reload": 1, "network": 2}
MOVES |= {"navigate": 2, "close_the_tab": 1}
NAMED = "“(.+?)” to “(.+?)”"
NOTHING_WAITS = """() => Object.entries(localStorage)
    .every(([key, value]) => !key.includes("/outbox/") || JSON.parse(value).refusal)"""


class ImpatientPerson:
    def __init__(self, pages, person, seed, script=None):
        self.pages, self.person, self.random = pages, person, random.Random(seed)
        self.agent, self.server = person.new_agent("Ada"), person.place
        self.asked, self.aimed, self.typed, self.numbers = [], set(), [], itertools.count(100)
        self.lines, self.request_ids, self.names = [], defaultdict(set), {}
        self.trouble, self.delayed, self.away_for = None, [], 0
        for _ in range(3):
            self.arrive(None)
        for page in pages:
            page.context.set_default_timeout(1500)
            page.context.set_default_navigation_timeout(15_000)
            page.context.expose_function("aimedAt", lambda *aim: self.aimed.add(aim))
            page.context.expose_function("said", lambda line: self.lines.append(line))
            page.context.add_init_script(WATCHER)
            page.context.route(re.compile(r"/posts$|/draft$"), self._over_the_network)
            if script:
                page.context.route(
                    "**/app.js", lambda route: route.fulfill(response=(real := route.fetch()), body=script(real.text()))
                )
            page.reload()

    def play(self, turns, **more_often):
        moves = MOVES | more_often
        for _ in range(turns):
            device = self.random.choices([0, 1], [3, 1])[0]
            # What a move wanted may have gone by the time that it gets there, as it may for a person.
            with suppress(Error, Refused, TransportError):
                getattr(self, self.random.choices(list(moves), list(moves.values()))[0])(self.pages[device])
            self.pages[device].wait_for_timeout(self.random.choice([0, 0, 0, 50, 200, 700]))
            self.away_for -= 1
            if self.away_for == 0:
                self.server.start()
        if self.away_for > 0:
            self.server.start()
        self.away_for = 0
        self.network(None, trouble=None)
        for page in self.pages:
            page.goto(f"{self.server.url}/app")
            page.wait_for_function(NOTHING_WAITS, timeout=30_000)

    def stop_the_server(self, turns):
        self.server.kill()
        self.away_for = turns

    def _over_the_network(self, route):
        body = route.request.post_data_json or {}
        if body.get("keep_unseen"):
            [answer] = body["answers"]
            self.request_ids[answer["choices"][0], self.names.get(answer["post_id"])].add(body["request_id"])
        with suppress(Error):
            if self.trouble == "slow":
                self.delayed.append(route)
            elif self.trouble:
                if self.trouble == "loses answers" and self.away_for <= 0:
                    route.fetch()
                route.abort()
            else:
                route.continue_()

    def network(self, page, **given):
        self.trouble = given.get("trouble", self.random.choice([None, None, "slow", "loses answers", "loses requests"]))
        while self.delayed:
            with suppress(Error):
                self.delayed.pop(0).continue_()

    def arrive(self, page):
        number = next(self.numbers)
        into = self.random.choice([None, None, *self.asked[:2]])
        options, reply_to = [f"Yes {number}", f"No {number}"], into and into["post_id"]
        if (name := f"Question {number}?" if number % 3 else f"make {number}").startswith("make"):
            self.asked.append(self.agent.ask_to_run(name, reply_to=reply_to))
        else:
            self.asked.append(self.agent.ask(name, options, reply_to=reply_to, stopped=number % 2 == 0))
        self.names[self.asked[-1]["post_id"]] = name

    def edit(self, page):
        post = self.agent.get_post(post_id=self.random.choice(self.asked)["post_id"])["post"]
        self.agent.edit(post, f"Edit {next(self.numbers)}")

    def withdraw(self, page):
        """By preference the one that is being answered."""
        marked = page.evaluate("document.querySelector('.target')?.dataset.post")
        self.agent.close_question(post_id=marked or self.random.choice(self.asked)["post_id"])
        self.arrive(page)

    def _any(self, page, selector):
        found = page.locator(selector)
        return found.nth(self.random.randrange(100) % max(1, found.count()))

    def _press(self, page, locator):
        if not locator.count():
            raise Error("There is none.")
        (locator.tap if page is self.pages[1] else locator.click)()

    def open(self, page):
        self._press(page, self._any(page, ".row:visible .title"))

    def leave(self, page):
        page.keyboard.press("Escape")
        page.keyboard.press("Escape")

    def key(self, page):
        if page.evaluate("document.activeElement.matches('textarea, [type=text]')") or self.random.random() < 0.3:
            page.keyboard.press("Escape")
            page.keyboard.press("j")
            page.wait_for_timeout(200)
        page.keyboard.press(self.random.choice("12"))

    def tap(self, page):
        self._press(
            page, self._any(page, ":is(.quick, .decisions) button:enabled:visible, .question:enabled .option:visible")
        )

    def undo(self, page):
        self._press(page, page.get_by_role("button", name="Undo"))

    def _type(self, page, field):
        if not page.locator(".thread").count():
            self.open(page)
            reply_box(page).wait_for(timeout=3000)
        self._press(page, field())
        page.keyboard.press("Control+End")
        # Each of its letters is a shortcut.
        self.typed.append(word := f"jeux{next(self.numbers)}")
        page.keyboard.type(f" {word} ")

    def type_in_a_card(self, page):
        self._type(page, lambda: self._any(page, ".question:enabled .own-words input"))

    def type_a_reply(self, page):
        self._type(page, lambda: reply_box(page))

    def send(self, page):
        page.keyboard.press("Control+Enter")

    def keep_both(self, page):
        self._press(page, page.get_by_role("button", name="Keep both"))

    def reload(self, page):
        page.reload()

    def navigate(self, page):
        page.goto(f"{self.server.url}/app/{self.random.choice(['settings', 'threads'])}")
        page.goto(f"{self.server.url}/app")

    def close_the_tab(self, page):
        self.pages[self.pages.index(page)] = tab = page.context.new_page()
        page.close()
        tab.goto(f"{self.server.url}/app")

    def _threads(self):
        return list({each["thread_id"]: each for each in self.asked}.values())

    def check_the_answers(self):
        answers = [each for thread in self._threads() for post in self.person.posts(thread) for each in post["answers"]]
        # Sending a reason denies the approval that it was typed for.
        picked = [each for each in answers if not (each["choices"] == ["Deny"] and each["text"])]
        given = {(each["post_id"], choice) for each in picked for choice in each["choices"]}
        assert given <= self.aimed, f"An answer went to a question that was not marked: {given - self.aimed}"
        closed = [each for each in self._threads() if self.person.thread(each)["status"] == "closed"]
        assert not closed, "Typing became shortcuts"
        return len(given)

    def check_what_was_accepted(self):
        """Each has arrived, under one request id, unless it was undone or shown as not sent."""

        def labels_after(words):
            return Counter(found.groups() for line in self.lines if (found := re.match(f"{words} {NAMED}", line)))

        accepted = labels_after("Answering")
        owed = accepted - labels_after("Undone:") - labels_after("Not sent:")
        posts = [post for thread in self._threads() for post in self.person.posts(thread)]
        answers = [each for post in posts for each in post["answers"]]
        arrived = Counter((choice, self.names[each["post_id"]]) for each in answers for choice in each["choices"])
        assert not [each for each in answers if each["choices"] == ["Allow"] and each["text"]], (
            "A reason went with Allow"
        )
        assert not owed - arrived, f"Accepted answers were lost: {list(owed - arrived)}"
        doubled = [label for label, ids in self.request_ids.items() if len(ids) > accepted[label]]
        assert not doubled, f"Answers were sent as more than one request: {doubled}"
        return len(owed)

    def check_the_words(self):
        """Each is in a post, or shows when its thread is opened on one of the devices."""
        found = []
        for thread in self._threads():
            found.append(repr(self.person.posts(thread)))
            for page in self.pages:
                page.goto(thread["url"])
                until(page, lambda page=page: reply_box(page).count())
                fields = "[...document.querySelectorAll('textarea, .own-words input, .offer blockquote')]"
                found += page.evaluate(f"{fields}.map(each => each.value ?? each.textContent)")
        for page in self.pages:
            page.goto(f"{self.person.place.url}/app")
        lost = [word for word in self.typed if word not in " ".join(found)]
        assert not lost, f"Typed words were lost: {lost}"
        return len(self.typed)
