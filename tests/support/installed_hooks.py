"""Running Claude Code's installed hooks as its settings say: by a shell, one event each."""

import json
import subprocess

TOUCH = {"tool_name": "Bash", "tool_input": {"command": "touch a"}}


class Hooks:
    def __init__(self, laptop, flags=("--grace", 0), installed=False):
        if not installed:
            laptop.connect("claude", *flags)
        self._laptop, self.started = laptop, []
        self._settings = json.loads((laptop.home / ".claude/settings.json").read_text())["hooks"]

    def fire(self, name, **fields):
        options = {"cwd": self._laptop.repository, "env": self._laptop.env, "text": True}
        command = self._settings[name][0]["hooks"][0]["command"]
        self.started.append(
            hook := subprocess.Popen(command, shell=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        )
        with hook.stdin:
            json.dump({"session_id": "one", "cwd": str(options["cwd"]), "hook_event_name": name, **fields}, hook.stdin)
        return hook

    def close(self):
        for each in self.started:
            each.kill()

    def run(self, name, **fields):
        return output_of(self.fire(name, **fields))


def output_of(hook):
    assert hook.wait(30) == 0
    return json.loads(hook.stdout.read() or "{}").get("hookSpecificOutput")
