"""A laptop with the real agent clients on it, all talking to a scripted model."""

import json
import os
import re
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from tests.clients.pinned import PROGRAMS
from tests.fakes.scripted_model import ScriptedModel, Use
from tests.support.actor import eventually
from tests.support.laptop import Laptop
from tests.support.screen import ENTER, Screen

CLAUDE_ASKS, CODEX_ASKS = "Do you want", "Yes, proceed"


class Desk(Laptop):
    def __init__(self, person, model: ScriptedModel):
        super().__init__(person, [PROGRAMS])
        self.model, self._screens = model, []
        self.env |= {
            "TERM": "xterm-256color",
            "ANTHROPIC_BASE_URL": model.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "STAND_IN_KEY": "dummy",
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": model.url,
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
        }

    def set_up_claude(self):
        """What its first-run screens would save, added to whatever Threadbox has put there."""
        path = self.home / ".claude.json"
        first_run = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": ["dummy"]},
            "projects": {str(self.repository): {"hasTrustDialogAccepted": True}},
        }
        self.write(path, first_run | (json.loads(path.read_bytes()) if path.exists() else {}))

    def set_up_codex(self):
        path = self.home / ".codex" / "config.toml"
        if "stand-in" not in (settings := path.read_text() if path.exists() else ""):
            top, bracket, tables = settings.partition("[")
            self.write(
                path,
                f'{top}model = "stand-in"\nmodel_provider = "stand-in"\ncheck_for_update_on_startup = false\n'
                f'[model_providers.stand-in]\nname = "Stand-in"\nbase_url = "{self.model.url}/v1"\n'
                'env_key = "STAND_IN_KEY"\nwire_api = "responses"\n'
                f'[projects."{self.repository}"]\ntrust_level = "trusted"\n{bracket}{tables}',
            )

    def work_with_gemini(self, *flags):
        self.write(".gemini/settings.json", {"security": {"auth": {"selectedType": "gemini-api-key"}}})
        self.write(".gemini/trustedFolders.json", {str(self.repository): "TRUST_FOLDER"})
        return self.work("--with", "gemini", *flags, "--", "-m", "gemini-2.5-pro")

    def work_with_opencode(self, *flags):
        options = {"baseURL": f"{self.model.url}/v1", "apiKey": "dummy"}
        models = {"one": {"limit": {"context": 100_000, "output": 1_000}}, "two": {}}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": models}
        settings = {"model": "stand-in/one", "permission": {"bash": "ask"}, "provider": {"stand-in": provider}}
        self.write(".config/opencode/opencode.json", settings)
        return self.work("--with", "opencode", *flags)

    def claude(self, script=None, *flags, mode="manual", **variables):
        self.set_up_claude()
        screen = self.open(["claude", "--permission-mode", mode, *flags], variables)
        screen.shows("❯")
        if script:
            screen.say(script.task)
        return screen

    def claude_p(self, script, **variables):
        self.set_up_claude()
        command = ["claude", "-p", "--permission-mode", "manual", script.task]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, cwd=self.repository, env=self.env | variables, **pipes)

    def codex(self, script=None, *flags):
        self.set_up_codex()
        is_trusted = "trusted_hash" in (self.home / ".codex" / "config.toml").read_text()
        screen = self.open(["codex", *flags], {})
        if not is_trusted:
            screen.shows("Hooks need review")
            # It drops the keys of its first moments.
            eventually(lambda: screen.press("2") or time.sleep(0.3) or "› 1." not in screen.text)
            screen.press(ENTER)
            eventually(lambda: "Hooks need review" not in screen.text)
        screen.shows("stand-in")
        if script:
            screen.say(script.task)
        return screen

    def open(self, command, variables):
        self._screens.append(Screen(command, cwd=self.repository, env=self.env | variables))
        return self._screens[-1]

    def processes(self, containing=""):
        """Those that were started here, and so have this home folder, hooks and Codex's daemon among them."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                is_ours = f"HOME={self.home}".encode() in (folder / "environ").read_bytes().split(b"\0")
                if is_ours and containing in (folder / "cmdline").read_text().replace("\0", " "):
                    found.append(int(folder.name))
        return found

    def hooks(self):
        """But for the reporter, which stays on to say that their conversations have ended."""
        return set(self.processes("threadbox_cli.hooks")) - set(self.processes("threadbox_cli.hooks reporter"))

    def close(self):
        for screen in self._screens:
            print(screen.text)
            screen.close()
        while left := self.processes():
            for pid in left:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        super().close()


def bash(command):
    return Use("Bash", {"command": command})


def shell(command, **more):
    return Use(
        "exec_command", {"cmd": command, "sandbox_permissions": "require_escalated", "justification": "May I?"} | more
    )


def pointers(script):
    return re.findall(r"Call its wait_for_reply tool with (.*?) now", script.heard)


def follow_the_pointer(script):
    return Use("mcp__threadbox__wait_for_reply", dict(re.findall(r'(\w+) "(.*?)"', pointers(script)[-1])))


def hears(script, words, seconds=60):
    eventually(lambda: words in script.heard, seconds)
