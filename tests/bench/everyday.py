"""What a person waits for each day: installing, a command, a question behind a burst, a follow-up and the inbox."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

from tests.bench import follow_up, ntfy, on_a_phone
from tests.bench.tables import heading, row
from tests.bench.timing import timed
from tests.support.actor import eventually
from tests.support.checkout import fresh_copy, path_without_uv
from tests.support.server import Server, environment

BURST, SENDERS = 2_000, 4


def behind_a_burst(person):
    """Also how long the burst's own last row took."""
    agents = [person.new_agent(f"Agent {number}") for number in range(SENDERS + 1)]
    with ThreadPoolExecutor(SENDERS) as threads:
        list(threads.map(lambda number: agents[number % SENDERS].send_message(body=f"News {number}"), range(BURST)))
    began = time.perf_counter()

    def until(section, count):
        def counts():
            return {each["key"]: each["count"] for each in person.list_inbox(limit=1)["sections"]}

        eventually(lambda: counts()[section] == count, 300)
        return time.perf_counter() - began

    agents[-1].send_message(questions=[{"prompt": "Go on?", "stopped": True}])
    return until("stopped", 1), until("new", BURST)


def send_command(server, programs):
    def run(program, *arguments):
        options = {"env": environment(THREADBOX_DATA=str(server.data)), "stdout": subprocess.DEVNULL}
        return timed(partial(subprocess.run, [programs / program, *arguments], check=True, **options))

    pairs = [
        (run("threadbox", "send", "Hello"), run("python", "-c", "import http.client, ssl, json")) for _ in range(15)
    ]
    return (median(each) for each in zip(*pairs, strict=True))


def starting_threads(agent, scratch):
    """In turns of 100, so that a slow moment of the machine falls on both."""
    ours, theirs, body = [], [], "x" * 500
    with ntfy.publishing(scratch) as publish:
        for _ in range(3):
            theirs += [timed(partial(publish, body)) for _ in range(100)]
            ours += [timed(partial(agent.send_message, body=body)) for _ in range(100)]
            time.sleep(3)
    return median(ours), median(theirs)


def print_table(scratch):
    """All but the follow-up is measured on what the first start installs."""
    scratch.mkdir()
    clone = fresh_copy(scratch / "clone")
    empty = {"PIP_NO_CACHE_DIR": "1", "UV_CACHE_DIR": str(scratch / "cache"), "PATH": path_without_uv()}
    heading("Measure", "Result", "Beside")
    began = time.perf_counter()
    with Server(scratch / "data", command=[clone / "scripts/serve"], **empty) as server:
        row("From a clone to the sign-in link, with empty caches", f"{time.perf_counter() - began:.0f} s", "")
        ours, bare = send_command(server, clone / ".venv/bin")
        row("`threadbox send`, the whole process", f"{ours:.0f} ms", f"{bare:.0f} ms for a bare Python")
        question, rest = behind_a_burst(server.person)
        row(f"A question's row after {BURST:,} sends", f"{question:.1f} s", f"{rest:.1f} s for the last of those")
        ours, theirs = starting_threads(server.person.new_agent("Codex"), scratch)
        row("Sends that each start a thread, back to back", f"{ours:.1f} ms", f"{theirs:.1f} ms for ntfy's publish")
        cold, warm = on_a_phone.measure(server.person)
        row("The inbox on a slow phone, the first time", f"{cold:.2f} s", f"{warm:.2f} s the next time")
    ours, alone = follow_up.measure()
    row("A follow-up reaches Claude Code's model", f"{ours:.0f} ms", f"{alone:.0f} ms for Claude Code alone")
