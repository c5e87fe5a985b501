"""A stand-in for launchctl, run as a program. As with launchd, bootout returns before the job has gone."""

import os
import plistlib
import signal
import subprocess
import sys
import time
from pathlib import Path

HOME = Path.home()
GOING_SECONDS = 1.5


def state(label, name):
    return HOME / f"{label.rpartition('/')[2]}-{name}"


def is_loaded(label):
    going = state(label, "going")
    return state(label, "pid").exists() or (going.exists() and time.time() - going.stat().st_mtime < GOING_SECONDS)


def start(job):
    command = ["/bin/sleep", "60"] if (HOME / "launchd-denies-the-folder").exists() else job["ProgramArguments"]
    options = {"env": {"HOME": str(HOME)} | job.get("EnvironmentVariables", {}), "cwd": job.get("WorkingDirectory")}
    nowhere = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    state(job["Label"], "pid").write_text(str(subprocess.Popen(command, **options, **nowhere).pid))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["bootstrap", _, file]:
            if is_loaded((job := plistlib.loads(Path(file).read_bytes()))["Label"]):
                sys.exit("Bootstrap failed: 5: Input/output error")
            start(job)
        case ["bootout", label] if state(label, "pid").exists():
            os.kill(int(state(label, "pid").read_text()), signal.SIGTERM)
            state(label, "pid").unlink()
            state(label, "going").touch()
        case ["print", label] if is_loaded(label):
            print("state = running")
        case other:
            sys.exit(f"Could not find service: {other}")
