"""The project as somebody else would get it."""

import os
import shutil
import subprocess
import sysconfig

from tests.support.box import TEMPLATE


def fresh_copy(destination):
    listed = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listed, cwd=TEMPLATE.root, text=True).splitlines():
        if (TEMPLATE.root / name).exists():
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(TEMPLATE.root / name, destination / name)
    return destination


def path_without_uv():
    """As on a machine that has only Python."""
    return f"{sysconfig.get_config_var('BINDIR')}:{os.defpath}"
