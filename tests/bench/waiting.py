"""How soon whoever waits hears, and what waiting costs a local server."""

import os
import threading
import time
from contextlib import ExitStack, closing
from functools import partial

import anyio
import psutil

from tests.bench.filling import body
from tests.bench.timing import p95, timed
from tests.support.actor import eventually
from tests.support.browser import SCREENS, chromium, sign_in
from tests.support.installed_hooks import TOUCH, Hooks
from tests.support.laptop import Laptop, open_request
from tests.support.mcp_client import connected, started
from tests.support.server import THREADBOX, environment
from threadbox_cli.machine.tasks import background
from threadbox_cli.server import api
from threadbox_cli.server.async_client import AsyncClient
from threadbox_cli.server.client import Client
from threadbox_cli.server.lookout import NET_SECONDS, Lookout, Socket

RUNS, WAITERS = 40, 300
DRAWN_AT = """title => { window.drawn = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
        if (![...document.querySelectorAll(".row .title")].some((each) => each.textContent === title)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
    });
    observer.observe(document.body, { childList: true, subtree: true });
}); }"""


def settle(draw):
    """Until the wait has begun, and out of step with anything periodic."""
    time.sleep(0.3 + draw.random() / 4)


def to_an_agent(mcp, person, agent, draw):
    for _ in range(RUNS):
        sent = agent.ask()
        waiting = mcp.start("wait_for_reply", thread_id=sent["thread_id"], cursor=sent["cursor"])
        settle(draw)
        yield timed(lambda sent=sent, waiting=waiting: (person.answer(sent, "Yes"), waiting.result()))
        assert waiting.result().structured_content["status"] == "replied"


def to_a_hook(person, draw):
    with closing(Laptop(person)) as laptop, closing(Hooks(laptop)) as hooks:
        for _ in range(RUNS):
            hook, asked = hooks.fire("PermissionRequest", **TOUCH), open_request(person)
            settle(draw)
            yield timed(lambda asked=asked, hook=hook: (person.answer(asked, "Allow"), hook.stdout.read(1)))
            assert '"allow"' in hook.stdout.read()
            hooks.run("PostToolUse", **TOUCH)


def to_a_worker(server, person, draw):
    agent, pipe = person.new_agent("Worker"), server.data.with_suffix(".pipe")
    os.mkfifo(pipe)
    with server.running("work", "--", "sh", "-c", f"echo > '{pipe}'", actor=agent):
        task = person.assign(agent)
        pipe.read_bytes()
        for _ in range(RUNS):
            settle(draw)
            yield timed(lambda: (person.reply(task), pipe.read_bytes()))


def to_a_tab(server, agent, draw):
    with chromium() as browser:
        sign_in(page := browser.new_page(**SCREENS["desk"]), server.person.create_sign_in_link()["link"])
        for number in range(RUNS):
            page.evaluate(DRAWN_AT, title := f"Drawn {number}")
            settle(draw)
            sent_at = time.time()
            agent.send_message(subject=title, body=body(draw))
            yield page.evaluate("drawn") - 1000 * sent_at


def delays(server, draw):
    """The 95th percentiles."""
    person, agent = server.person, server.person.new_agent("Waiting")
    env = environment(THREADBOX_URL=server.url, THREADBOX_TOKEN=agent.token)
    with connected(agent) as remote, started([THREADBOX, "mcp"], env) as local:
        found = {
            "remote": p95(list(to_an_agent(remote, person, agent, draw))),
            "local": p95(list(to_an_agent(local, person, agent, draw))),
        }
    # Somebody else, whose only request is the hook's.
    found["hook"] = p95(list(to_a_hook(person.new_person("Sam"), draw)))
    return found | {
        "worker": p95(list(to_a_worker(server, person, draw))),
        "tab": p95(list(to_a_tab(server, agent, draw))),
    }


def on_a_socket(client, sent, stopping):
    look = api.wait_for_reply(thread_id=sent["thread_id"], cursor=sent["cursor"], timeout_seconds=0)

    async def wait():
        async with background() as tasks:
            lookout = Lookout(Socket(AsyncClient(client), api.open_socket(thread_ids=[sent["thread_id"]]), tasks))
            while not stopping.is_set():
                if await lookout.wait(1):
                    client.call(look)

    anyio.run(wait)


def in_a_request(client, sent, stopping):
    while not stopping.is_set():
        client.call(api.wait_for_reply(thread_id=sent["thread_id"], cursor=sent["cursor"]))


def idle_share(server, wait, seconds):
    """Of one core, in percent, over a whole period of the waiters."""
    agent, stopping, threads = server.person.new_agent(wait.__name__), threading.Event(), []
    process = psutil.Process(server.process.pid)
    with ExitStack() as stack:
        stack.callback(stopping.set)
        for sent in [agent.ask() for _ in range(WAITERS)]:
            client = Client.at(server.url, agent.token)
            threads.append(threading.Thread(target=partial(wait, client, sent, stopping), daemon=True))
            threads[-1].start()
        # Their questions and their connecting are not idle time.
        eventually(lambda: process.cpu_percent(interval=3) < 20, 300)
        before = sum(process.cpu_times()[:2])
        time.sleep(seconds)
        used = sum(process.cpu_times()[:2]) - before
    for thread in threads:
        thread.join()
    return 100 * used / seconds


def idle_shares(server):
    return {
        "on_sockets": idle_share(server, on_a_socket, NET_SECONDS),
        "in_requests": idle_share(server, in_a_request, 50),
    }
