"""Takes the manual's pictures: the inbox from the demo, and the README's loop, with this script playing the agent."""

import tempfile
from base64 import b64encode
from pathlib import Path

from tests.support.actor import eventually
from tests.support.browser import button, chromium, comment_on, sign_in
from tests.support.changes import report
from tests.support.server import Server

DOCS = Path(__file__).parents[2] / "docs"
PLAN = "## Free shipping\n\n1. Make shipping free from 50\n2. Show a banner on every page\n3. Test the threshold"
STEPS = [("Change the fee", "completed"), ("Test the threshold", "in_progress"), ("Add the banner", "pending")]
DIFF = """--- a/basket.py
+++ b/basket.py
@@ -1,5 +1,8 @@
 FEE = 5
+FREE_FROM = 75

 def shipping(total):
-    return FEE
+    if total >= FREE_FROM:
+        return 0
+    return FEE

--- /dev/null
+++ b/test_basket.py
@@ -0,0 +1,5 @@
+from basket import shipping
+
+def test_free_from_75():
+    assert shipping(74) == 5
+    assert shipping(75) == 0
"""
FRAME = """<style>
body { display: flex; gap: 20px; width: max-content; margin: 0; padding: 20px; background: #eef0fb }
figure { margin: 0 }
figcaption { margin-bottom: 10px; font: 600 19px Inter, sans-serif; text-align: center }
img { display: block; width: 360px; border-radius: 18px }
</style>"""


def inbox(server, browser):
    page = browser.new_page(viewport={"width": 1280, "height": 720}, device_scale_factor=1.5)
    sign_in(page, server.link)
    page.locator(".row .title").first.click()
    page.locator(".question").first.wait_for()
    page.mouse.move(0, 0)
    page.wait_for_timeout(500)
    page.screenshot(path=DOCS / "inbox.png")


def loop(server, browser):
    page = browser.new_page(
        viewport={"width": 360, "height": 740}, device_scale_factor=2, is_mobile=True, has_touch=True
    )
    figures, agent = [], server.person.new_agent("Claude Code")

    def take(caption):
        page.wait_for_timeout(1000)
        picture = b64encode(page.screenshot()).decode()
        figures.append(
            f'<figure><figcaption>{caption}</figcaption><img src="data:image/png;base64,{picture}"></figure>'
        )

    def ask(prompt, kind, tool, given, **more):
        action = {"kind": kind, "tool": tool, "input": given, "cwd": "~/shop", **more}
        agent.create_post(
            thread_id=round["thread"]["thread_id"],
            questions=[{"prompt": prompt, "action": action, "lease_seconds": 60}],
        )

    agent.announce_worker(worker="laptop", machine="laptop", projects=["shop", "blog"])
    sign_in(page, server.link)
    button(page, "New thread").tap()
    page.get_by_role("textbox", name="Message").fill("/plan Offer free shipping")
    button(page, "shop").tap()
    take("1. Ask for a change")
    button(page, "Send").tap()
    round = agent.claim(timeout_seconds=10)
    ask("Go ahead with this plan?", "plan", "ExitPlanMode", {"plan": PLAN})
    comment_on(page, page.locator(".posts").get_by_text("free from 50"), "Make it 75")
    comment_on(page, page.locator(".posts").get_by_text("banner on every page"), "Only in the basket")
    page.locator(".posts .approval").evaluate("it => it.scrollIntoView()")
    take("2. Comment on the plan")
    button(page, "Deny with 2 comments").tap()
    page.locator(".post .comment").first.wait_for()
    checklist = [{"text": text, "status": status} for text, status in STEPS]
    agent.report_progress(round_id=round["round_id"], checklist=checklist)
    ask("Run this command?", "command", "Bash", {"command": "pytest test_basket.py"}, editable=True)
    take("3. Allow its commands")
    check = {"revision": "1-abc", "command": "pytest", "passed": True, "output": "1 passed"}
    changes = {"file_count": 2, "added": 9, "removed": 1, "check": check}
    report(agent, round["thread"], DIFF, **changes)
    agent.finish(round, body="Shipping is free from 75.")
    page.locator(".changes-bar").tap()
    take("4. Review the changes")

    button(page, "Merge…").tap()
    button(page, "Merge into main").tap()
    [offer] = eventually(lambda: agent.list_work()["items"])
    report(agent, round["thread"], DIFF, **changes, state="landed")
    agent.finish_errand(errand_id=offer["errand"]["errand_id"], body="Merged into `main` as `4f2a91c7`.")
    take("5. Merge")
    together = browser.new_page(viewport={"width": 2000, "height": 840})
    together.set_content(FRAME + "".join(figures))
    together.locator("body").screenshot(path=DOCS / "loop.png")


for picture, flags in [(inbox, ["--demo"]), (loop, [])]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "data", *flags, HOME=folder) as server,
        chromium() as browser,
    ):
        picture(server, browser)
print(f"Wrote inbox.png and loop.png in {DOCS}")
