"""What a checkpoint of a large repository costs, beside git status."""

import statistics
import subprocess
import time
from functools import partial

import anyio

from tests.bench.timing import timed
from threadbox_cli.repository import checkpoints

FILES, RUNS = 50_000, 9


def print_table(scratch):
    folder = scratch / "repository"
    for number in range(FILES):
        (path := folder / f"part{number % 50}/module{number % 1_000}/file{number}.txt").parent.mkdir(
            parents=True, exist_ok=True
        )
        path.write_text(f"File {number}\n")
    run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
    # Git reads a file again for as long as it is as new as the index.
    time.sleep(1)
    for words in ("init", "add --all", "-c user.name=B -c user.email=b@example.org -c gc.auto=0 commit -m Begin"):
        run(["git", *words.split()])
    git, times = anyio.run(checkpoints.with_store, folder, scratch / "store"), []
    for number in range(RUNS):
        path.write_text(f"Changed {number}\n")
        times.append([timed(partial(anyio.run, checkpoints.take, git)), timed(partial(run, ["git", "status"]))])
    ours, theirs = map(statistics.median, zip(*times, strict=True))
    print("| Files | Checkpoint | `git status` | Ratio |\n|---|---|---|---|")
    print(f"| {FILES:,} | {ours:,.0f} ms | {theirs:,.0f} ms | {ours / theirs:.1f} |")
