"""ntfy, a small notification server in Go, as the measure of what one stored message over HTTP can cost."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress

import httpx2

from tests.support.actor import eventually
from tests.support.ports import unused_port

MISSING = "ntfy is not on PATH. To get it: micromamba create -p DIR -c conda-forge ntfy, and add DIR/bin to PATH."


@contextmanager
def publishing(folder):
    """Yields what publishes one message, which is then on disk."""
    if not shutil.which("ntfy"):
        raise SystemExit(MISSING)
    address = f"127.0.0.1:{unused_port()}"
    flags = [
        "--config",
        os.devnull,
        "--listen-http",
        address,
        "--cache-file",
        folder / "ntfy.db",
        "--log-level",
        "error",
    ]
    flags += ["--visitor-request-limit-exempt-hosts", "127.0.0.1"]
    with (
        subprocess.Popen(["ntfy", "serve", *flags]) as process,
        httpx2.Client(base_url=f"http://{address}", trust_env=False) as http,
    ):

        def is_up():
            with suppress(httpx2.TransportError):
                return http.get("/v1/health").is_success

        try:
            eventually(is_up)
            yield lambda body: http.post("/bench", content=body).raise_for_status().json()
        finally:
            process.terminate()
