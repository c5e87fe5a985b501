"""The first inbox in a Chromium that is slowed down as Lighthouse slows it for a phone."""

from statistics import median

from tests.support.browser import SCREENS, chromium

SLOW_4G = {"offline": False, "latency": 150, "downloadThroughput": 1_600_000 / 8, "uploadThroughput": 750_000 / 8}
# Modules have run by the end of this event, so the rows' buttons work.
USABLE_AT = """() => {
    const [painted] = performance.getEntriesByName("first-contentful-paint");
    const [loaded] = performance.getEntriesByType("navigation");
    return painted && Math.max(painted.startTime, loaded.domContentLoadedEventEnd);
}"""


def _load(context, address):
    page = context.new_page()
    session = context.new_cdp_session(page)
    session.send("Network.enable"), session.send("Network.emulateNetworkConditions", SLOW_4G)
    session.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    page.goto(address)
    usable_at = page.wait_for_function(USABLE_AT).json_value()
    assert page.locator(".row").count() > 10
    page.wait_for_timeout(1_000), page.close()
    return usable_at / 1000


def measure(person):
    """Seconds with empty caches, and on the next visit."""
    pairs = []
    with chromium() as browser:
        for _ in range(5):
            # What a service worker fetches would escape the slow network.
            with browser.new_context(**SCREENS["phone"], service_workers="block") as context:
                code = person.create_sign_in_link()["link"].rpartition("=")[2]
                context.request.post(f"{person.place.url}/sign-in", form={"code": code}, max_redirects=0)
                pairs.append([_load(context, f"{person.place.url}/app") for _ in range(2)])
    return (median(each) for each in zip(*pairs, strict=True))
