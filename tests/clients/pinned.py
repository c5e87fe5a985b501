"""The releases of the agent clients that the tests run. `python -m tests.clients.pinned` installs them."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from threadbox_cli.clients import registry
from threadbox_deploy.tools import UV

TESTED = {name: registry.setup(name).tested_version for name in ("claude", "codex")}
PACKAGES = [
    f"@anthropic-ai/claude-code@{TESTED['claude']}",
    f"@openai/codex@{TESTED['codex']}",
    "@google/gemini-cli@0.72.0",
    "opencode-ai@1.19.5",
    "@qwen-code/qwen-code@0.24.4",
]
FOLDER = Path(sys.prefix) / "-".join(["agent-clients", *(each.rpartition("@")[2] for each in PACKAGES)])
PROGRAMS = FOLDER / "bin"
_NATIVE = {
    "claude": "@anthropic-ai/claude-code-*/claude",
    "codex": "@openai/codex-*/vendor/*/bin/codex",
    "gemini": ".bin/gemini",
    "opencode": "opencode-*-*/bin/opencode",
    "qwen": ".bin/qwen",
}


def install():
    if all((PROGRAMS / name).exists() for name in _NATIVE):
        return
    PROGRAMS.mkdir(parents=True, exist_ok=True)
    npm = ["npm", "install", "--prefix", FOLDER, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel", "error"]
    subprocess.run([*npm, *PACKAGES], check=True)
    (PROGRAMS / "node").unlink(missing_ok=True)
    (PROGRAMS / "node").symlink_to(shutil.which("node"))
    for name, pattern in _NATIVE.items():
        (PROGRAMS / name).unlink(missing_ok=True)
        (PROGRAMS / name).symlink_to(min((FOLDER / "node_modules").glob(pattern), key=lambda path: len(str(path))))


def cache_packages():
    """So that a fresh clone can install itself where there is no network."""
    with tempfile.TemporaryDirectory() as folder:
        wanted = ["--constraint", "tests/requirements.txt", "--editable", "."]
        subprocess.run([UV, "pip", "install", "--quiet", "-p", sys.executable, "--target", folder, *wanted], check=True)


if __name__ == "__main__":
    install()
    cache_packages()
