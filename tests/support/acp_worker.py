"""A worker that drives the scripted agent in tests/fakes/acp_agent.py, and what that agent has noted."""

import json
import sys
from contextlib import contextmanager, suppress

import psutil

from tests.fakes import acp_agent


def work(laptop, *flags, agent_flags=(), offers=3_600, **options):
    """It asks what the agent offers only after `offers` seconds, which saves most tests a second process."""
    agent = [sys.executable, "-P", acp_agent.__file__, *agent_flags]
    return laptop.work("--acp", "--as", "Ada", *flags, "--", *agent, offers=offers, **options)


def stop(worker):
    worker.terminate()
    worker.wait(20)


@contextmanager
def asleep(worker):
    """The worker and all that it started stand still."""
    process = psutil.Process(worker.pid)
    process.suspend()
    children = process.children(recursive=True)
    try:
        for each in children:
            with suppress(psutil.NoSuchProcess):
                each.suspend()
        yield
    finally:
        for each in [*children, process]:
            with suppress(psutil.NoSuchProcess):
                each.resume()


def running(worker, words):
    """The processes under the worker that have these words in their command."""
    found = []
    for each in psutil.Process(worker.pid).children(recursive=True):
        with suppress(psutil.Error):
            found += [each] * (words in " ".join(each.cmdline()))
    return found


def conversations(laptop):
    files = sorted((laptop.home / "acp-sessions").glob("*"), key=lambda path: path.stat().st_mtime)
    return [[*map(json.loads, each.read_text().splitlines())] for each in files]


def words(prompt):
    return prompt["blocks"][0]["text"]


def pid_in(outcome):
    return int(outcome["body"].split()[-1])


def ledger(laptop, kind):
    """The tasks that it began, or the commands that it got this decision for."""
    lines = path.read_text().splitlines() if (path := laptop.home / "ledger").exists() else []
    return [line.split()[1] for line in lines if line.split()[0] == kind]


def command_of(post):
    return post["questions"][0]["action"]["input"]["command"]
