"""The scratch repository that the demo's agent works in."""

import shutil
import subprocess
import sys
from pathlib import Path

from threadbox.common.file_names import PROJECT_FILE
from threadbox_cli.machine.places import work_folder

AGENT = "Demo agent (scripted)"
COMMAND = [sys.executable, "-E", "-P", "-m", "threadbox_cli.demo.scripted_agent"]
WISHES = "wishes.md"
_FILES = {WISHES: "# Wishes\n\n- Open a shop\n", PROJECT_FILE: f"check = \"grep -c '^- ' {WISHES}\"\n"}
_SETTINGS = {"user.name": "Threadbox demo", "user.email": "demo@example.org", "commit.gpgsign": "false"}


def repository() -> Path | None:
    """None without git."""
    if shutil.which("git") is None:
        return None
    if not (folder := work_folder("demo-shop")).exists():
        shutil.rmtree(draft := folder.with_suffix(".draft"), ignore_errors=True)
        draft.mkdir()
        for name, content in _FILES.items():
            (draft / name).write_text(content, encoding="utf-8")
        steps = [["init", "--quiet", "--initial-branch=main"], *(["config", *each] for each in _SETTINGS.items())]
        for step in [*steps, ["add", "--all"], ["commit", "--quiet", "--no-verify", "--message=Open a shop"]]:
            subprocess.run(["git", *step], cwd=draft, check=True)
        draft.rename(folder)
    return folder
