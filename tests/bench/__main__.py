"""Prints the tables in docs/performance.md, docs/cost.md and docs/moving.md."""

import itertools
import shutil
import tempfile
from pathlib import Path

import click

from tests.bench import bounded, checkpoints, cost, everyday, exporting, filling, speed

SIZES = (1_000, 10_000)
TABLES = ("speed", "everyday", "cost", "export", "checkpoint", "bounded")


def filled(folder):
    """Each size grows from the one before."""
    for before, size in itertools.pairwise((0, *SIZES)):
        if not (folder / str(size)).exists():
            click.echo(f"Writing {size:,} threads through the real handlers.", err=True)
            shutil.rmtree(draft := folder / "draft", ignore_errors=True)
            if before:
                shutil.copytree(folder / str(before), draft)
            filling.fill(draft, before, size)
            draft.rename(folder / str(size))
        yield folder / str(size)


@click.command()
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the filled data here, for quicker runs later.")
@click.option("--only", type=click.Choice(TABLES), help="Print only this table.")
def bench(keep, only):
    wanted = [only] if only else TABLES
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if "speed" in wanted:
            speed.print_table(list(filled(keep or scratch)), scratch)
        if "everyday" in wanted:
            everyday.print_table(scratch / "everyday")
        if "cost" in wanted:
            cost.print_tables(scratch / "cost")
        if "export" in wanted:
            exporting.print_table(exporting.measure(scratch / "export", SIZES))
        if "checkpoint" in wanted:
            checkpoints.print_table(scratch / "checkpoint")
    if "bounded" in wanted and not bounded.print_table():
        raise click.ClickException("An input cost more than its cap.")


if __name__ == "__main__":
    bench(prog_name="scripts/bench")
