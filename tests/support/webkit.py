"""Real WebKit, the engine of every browser on an iPhone: Debian's build, driven by WebDriver on a screen of its own."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService
from selenium.webdriver.common.by import By

from tests.support.actor import eventually
from tests.support.browser import SCREENS


class Page:
    """Finds things by what they say, and waits for them."""

    def __init__(self, driver):
        self.driver = driver
        self.evaluate, self.goto = driver.execute_script, driver.get

    def resize(self, screen):
        wanted = SCREENS[screen]["viewport"]
        bars = self.driver.get_window_size()["height"] - self.evaluate("return innerHeight")
        self.driver.set_window_size(wanted["width"], wanted["height"] + bars)
        eventually(lambda: self.evaluate("return {width: innerWidth, height: innerHeight}") == wanted)

    def sign_in(self, link):
        self.goto(link)
        self.button("Sign in").click()
        eventually(lambda: self.driver.current_url.endswith("/app"))

    def find(self, xpath):
        """The last that is shown and ready. That is the innermost, and the one in a dialog."""

        def ready():
            try:
                found = self.driver.find_elements(By.XPATH, xpath)
                return [each for each in found if each.is_displayed() and not each.get_attribute("aria-disabled")]
            except StaleElementReferenceException:
                return []

        return eventually(ready)[-1]

    def text(self, words):
        return self.find(f'//main//*[normalize-space() = "{words}"]')

    def button(self, name):
        return self.find(f'//button[normalize-space() = "{name}" or @aria-label = "{name}"][not(@disabled)]')

    def field(self, label):
        named = f'@aria-label = "{label}" or parent::label[normalize-space(text()) = "{label}"]'
        return self.find(f"//*[self::input or self::textarea][{named}]")


@contextmanager
def _display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield f":{int(process.stdout.readline())}"
        finally:
            process.terminate()


@contextmanager
def webkit(screen):
    """Without WebKit the test skips, or fails where real clients are required."""
    driver_path, browser = (
        shutil.which("WebKitWebDriver"),
        max(Path("/usr/lib").glob("*/webkit*/MiniBrowser"), default=None),
    )
    if not (driver_path and browser and shutil.which("Xvfb")):
        give_up = pytest.fail if os.environ.get("REQUIRE_AGENT_CLIENTS") else pytest.skip
        give_up("WebKit needs Debian's webkit2gtk-driver and xvfb")
    options = WebKitGTKOptions()
    options.binary_location = str(browser)
    options.add_argument("--automation")
    with _display() as display, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        # As it comes, the browser's toolbar keeps its window wider than a phone.
        for version in ("3.0", "4.0"):
            (styles := Path(home, f".config/gtk-{version}/gtk.css")).parent.mkdir(parents=True)
            styles.write_text("* { padding: 0; margin: 0; min-width: 0; }")
        environment = {"PATH": os.environ["PATH"], "HOME": home, "DISPLAY": display, "LANG": "C.UTF-8"}
        # Given the driver's path, Selenium never starts its manager, which downloads drivers and sends statistics.
        with WebKitGTK(options, WebKitGTKService(driver_path, env=environment)) as driver:
            page = Page(driver)
            page.resize(screen)
            yield page
