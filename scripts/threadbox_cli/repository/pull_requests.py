"""Opening a pull request with gh or glab, and reading its state."""

import json
import re
import shutil
import subprocess
from contextlib import suppress
from typing import Literal, NamedTuple
from urllib.parse import quote, urlencode

import anyio

from threadbox_cli.machine.notes import Json
from threadbox_cli.repository.git import Git

SECONDS = 60
Checks = Literal["pending", "passed", "failed"]
State = Literal["pushed", "open", "merged", "closed"]
_STATES: dict[str, State] = {"merged": "merged", "closed": "closed"}
_PASSED = {"success", "neutral", "skipped"}
_FAILED = {"failure", "failed", "error", "timed_out", "cancelled", "canceled", "action_required", "startup_failure"}
_REMOTE = re.compile(
    r"(?:(?P<scheme>https?|ssh|git)://(?:[^/]*@)?(?P<host>[^/:]+)(?P<port>:\d+)?/|(?:[^/@]*@)?(?P<short>[^/:]+):(?!//))"
    r"/?(?P<path>.+?)(?:\.git)?/?"
)


class ToolFailed(Exception):
    pass


class Found(NamedTuple):
    url: str | None
    state: State
    checks: Checks | None = None


def link_to_open(remote_url: str, base: str, branch: str) -> str | None:
    """It never holds the name or the password that a remote's address can have."""
    if (remote := _REMOTE.fullmatch(remote_url)) is None:
        return None
    host, is_web = remote["host"] or remote["short"], (remote["scheme"] or "").startswith("http")
    site = f"{remote['scheme']}://{host}{remote['port'] or ''}" if is_web else f"https://{host}"
    if "gitlab" in host:
        query = urlencode({"merge_request[source_branch]": branch, "merge_request[target_branch]": base})
        return f"{site}/{remote['path']}/-/merge_requests/new?{query}"
    if "bitbucket" in host:
        return f"{site}/{remote['path']}/pull-requests/new?{urlencode({'source': branch, 'dest': base})}"
    return f"{site}/{remote['path']}/compare/{quote(base)}...{quote(branch)}?expand=1"


def tool_for(remote_url: str) -> str | None:
    is_gitlab = "gitlab" in remote_url.partition("://")[2].split("/")[0] + remote_url.split(":")[0]
    names = ["glab"] if is_gitlab else ["gh"] if "github" in remote_url else ["gh", "glab"]
    return next(filter(shutil.which, names), None)


async def find(repository: Git, tool: str, branch: str) -> Found | None:
    with suppress(ToolFailed, ValueError, LookupError):
        if tool == "glab":
            seen = json.loads(await _run(repository, "glab", "mr", "view", branch, "--output", "json"))
            url, results = seen["web_url"], [*filter(None, [seen.get("head_pipeline")])]
        else:
            seen = json.loads(
                await _run(repository, "gh", "pr", "view", branch, "--json", "url,state,statusCheckRollup")
            )
            url, results = seen["url"], seen["statusCheckRollup"] or []
        return Found(url, _STATES.get(seen["state"].lower(), "open"), _summed_up(results))
    return None


def _summed_up(results: list[Json]) -> Checks | None:
    words = {str(each.get("conclusion") or each.get("state") or each.get("status")).lower() for each in results}
    return None if not words else "failed" if words & _FAILED else "passed" if words <= _PASSED else "pending"


async def create(repository: Git, tool: str, base: str, branch: str, message: str) -> Found:
    title, _, body = message.partition("\n")
    if tool == "glab":
        where = [f"--source-branch={branch}", f"--target-branch={base}", f"--description={body.strip() or title}"]
        said = await _run(repository, "glab", "mr", "create", *where, f"--title={title}", "--yes")
    else:
        where = [f"--head={branch}", f"--base={base}", f"--body={body.strip()}"]
        said = await _run(repository, "gh", "pr", "create", *where, f"--title={title}")
    return Found(next(reversed(re.findall(r"https?://\S+", said)), None), "open")


async def _run(repository: Git, *command: str) -> str:
    try:
        with anyio.fail_after(SECONDS):
            options = {"cwd": repository.folder, "stdin": subprocess.DEVNULL, "start_new_session": True}
            done = await anyio.run_process(command, env=repository.environment, **options)  # type: ignore[arg-type]
    except subprocess.CalledProcessError as error:
        raise ToolFailed(error.stderr.decode(errors="replace").strip()) from None
    except OSError as error:
        raise ToolFailed(str(error) or f"It took more than {SECONDS} seconds.") from None
    return done.stdout.decode(errors="replace")
