"""A stand-in for `systemctl --user`, run as a program. It starts what a unit's ExecStart says, by systemd's quoting."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

HOME = Path.home()
LOADED, ENABLED, PID, JOURNAL = (HOME / f"systemd-{name}" for name in ("loaded", "enabled", "pid", "journal"))
UNIT = HOME / ".config/systemd/user/threadbox.service"


def stop():
    if PID.exists():
        os.kill(int(PID.read_text()), signal.SIGTERM)
        PID.unlink()


def start():
    line = re.search(r"^ExecStart=(.*)", LOADED.read_text(), re.MULTILINE)[1]
    assert not re.search(r"[%$]", re.sub(r"%%|\$\$", "", line)), "systemd would expand this"
    words = [re.sub(r"\\(.)|%(%)|\$(\$)", r"\1\2\3", each) for each in re.findall(r'"((?:[^"\\]|\\.)*)"', line)]
    with JOURNAL.open("a") as journal:
        options = {"env": {"HOME": str(HOME)}, "cwd": HOME, "stdin": subprocess.DEVNULL}
        PID.write_text(str(subprocess.Popen(words, stdout=journal, stderr=journal, **options).pid))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--user", "daemon-reload"]:
            LOADED.write_text(UNIT.read_text())
        case ["--user", "enable", "threadbox.service"] if "WantedBy=default.target" in UNIT.read_text():
            ENABLED.touch()
        case ["--user", "restart", "threadbox.service"]:
            stop()
            start()
        case ["--user", "disable", "--now", "threadbox.service"] if UNIT.exists():
            ENABLED.unlink(missing_ok=True)
            stop()
        case ["--user", "is-active", "threadbox.service"]:
            print("active" if PID.exists() else "inactive")
            sys.exit(0 if PID.exists() else 3)
        case other:
            sys.exit(f"Unknown: {other}")
