"""scripts/deploy"""

import shlex
from pathlib import Path

import click

from threadbox_deploy.build import build
from threadbox_deploy.deploy import Stack
from threadbox_host.data_folder import DataFolder

ROOT = Path(__file__).parents[2]


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["-h", "--help"]})
@click.option("--stack-name", default="threadbox", show_default=True)
@click.option("--profile", help="The AWS profile. Default: as for the AWS CLI.")
@click.option("--region", envvar="AWS_REGION", help="Default: as for the AWS CLI.")
@click.option("--name", default="You", help="The first person's name.")
@click.option("--build-only", is_flag=True, help="Stop after building into build/. It needs no AWS account.")
@click.argument("sam_arguments", nargs=-1, type=click.UNPROCESSED)
def deploy(
    stack_name: str,
    profile: str | None,
    region: str | None,
    name: str,
    build_only: bool,
    sam_arguments: tuple[str, ...],
) -> None:
    """Build Threadbox, deploy it, create its first person and print a sign-in link. Run it again to upgrade.

    Other arguments go to `sam deploy`, such as: --parameter-overrides AlarmEmail=you@example.com
    """
    if stack_name.lower().startswith(("aws", "ssm")):
        raise click.BadParameter("SSM keeps names that start with aws or ssm for itself.", param_hint="--stack-name")
    stack = Stack(stack_name, profile, region)
    click.echo("Building." if build_only else f"Building, to deploy {stack_name} to {stack.account()}.")
    template = build(ROOT, ROOT / "build")
    if build_only:
        click.echo(f"Built {template}")
        return
    outputs = stack.deploy(template, ROOT / "samconfig.toml", sam_arguments)
    folder = DataFolder(Path.home() / ".threadbox-aws" / stack_name)
    link = stack.sign_in_link(outputs, folder, name)
    click.echo(f"\nThreadbox is running at {outputs['Url']}\n")
    click.echo(f"Connect an agent:\n  .venv/bin/threadbox connect claude --data {shlex.quote(str(folder.path))}\n")
    click.echo(f"Sign in (the link works once):\n  {link}")


deploy(prog_name="scripts/deploy")
