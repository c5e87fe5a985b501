"""Making the two packages that Lambda runs.

`sam build` would do, but it ships no bytecode, and Lambda's disk is read-only: every cold start would compile again.
"""

import shutil
import sys
from pathlib import Path

from threadbox_deploy.tools import UV, run

LAMBDA_PYTHON, LAMBDA_PLATFORM = "3.13", "aarch64-manylinux_2_34"


def build(root: Path, into: Path, python: str = LAMBDA_PYTHON, platform: str | None = LAMBDA_PLATFORM) -> Path:
    """Returns the template. Its paths lead to the built code. With no platform, that is for this machine."""
    shutil.rmtree(into, ignore_errors=True)
    layer, leftovers = into / "layers/core/python", shutil.ignore_patterns("__pycache__")
    shutil.copytree(root / "functions", into / "functions", ignore=leftovers)
    shutil.copytree(root / "layers/core/threadbox", layer / "threadbox", ignore=leftovers)
    target = ["--target", str(layer), "--python-version", python]
    target += ["--python-platform", platform] if platform else []
    requirements = root / "layers/core/requirements.txt"
    run(UV, "pip", "install", "--quiet", "--no-deps", "--python", sys.executable, *target, "-r", requirements)
    shutil.rmtree(layer / "bin", ignore_errors=True)
    # Unchecked, because zipping changes the times that bytecode is otherwise checked by.
    compile_all = ["-m", "compileall", "-q", "-j", "0", "--invalidation-mode", "unchecked-hash", "-s", str(into)]
    run(UV, "run", "--quiet", "--no-project", "--isolated", "--python", python, "python", *compile_all, into)
    return Path(shutil.copy(root / "template.yaml", into))
