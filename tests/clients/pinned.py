"""The releases of Claude Code and Codex that the tests run. `python -m tests.clients.pinned` installs them."""

import subprocess
import sys
from pathlib import Path

from threadbox_cli.clients import registry

TESTED = {name: registry.setup(name).tested_version for name in ("claude", "codex")}
PACKAGES = [f"@anthropic-ai/claude-code@{TESTED['claude']}", f"@openai/codex@{TESTED['codex']}"]
FOLDER = Path(sys.prefix) / f"agent-clients-{TESTED['claude']}-{TESTED['codex']}"
PROGRAMS = FOLDER / "bin"
_NATIVE = {"claude": "@anthropic-ai/claude-code-*/claude", "codex": "@openai/codex-*/vendor/*/bin/codex"}


def install():
    if all((PROGRAMS / name).exists() for name in _NATIVE):
        return
    PROGRAMS.mkdir(parents=True, exist_ok=True)
    npm = ["npm", "install", "--prefix", FOLDER, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel", "error"]
    subprocess.run([*npm, *PACKAGES], check=True)
    for name, pattern in _NATIVE.items():
        (PROGRAMS / name).unlink(missing_ok=True)
        (PROGRAMS / name).symlink_to(min((FOLDER / "node_modules").glob(pattern), key=lambda path: len(str(path))))


if __name__ == "__main__":
    install()
