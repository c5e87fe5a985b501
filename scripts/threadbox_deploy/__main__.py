"""scripts/deploy"""

from pathlib import Path

import click
from botocore.exceptions import BotoCoreError, ClientError

from threadbox_cli.machine import places
from threadbox_cli.server.client import Client
from threadbox_deploy import quotas, removal
from threadbox_deploy.build import LAMBDA_PLATFORM, build
from threadbox_deploy.emulator import Emulator
from threadbox_deploy.smoke_test import smoke_test
from threadbox_deploy.stack import Stack
from threadbox_host.data_folder import DataFolder
from threadbox_host.template import Template

ROOT = Path(__file__).parents[2]


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["-h", "--help"]})
@click.option("--stack-name", default="threadbox", show_default=True)
@click.option("--profile", help="The AWS profile. Default: as for the AWS CLI.")
@click.option("--region", envvar="AWS_REGION", help="Default: as for the AWS CLI.")
@click.option("--name", default="You", help="The first person's name.")
@click.option("--build-only", is_flag=True, help="Stop after building into build/. It needs no AWS account.")
@click.option("--remove", is_flag=True, help="Remove the stack. Its data stays.")
@click.option("--delete-data", is_flag=True, help="With --remove: delete its threads, files and secrets for good.")
@click.option("--emulator", "port", type=int, metavar="PORT", help="Use the ministack server on this port, not AWS.")
@click.argument("sam_arguments", nargs=-1, type=click.UNPROCESSED)
def deploy(
    stack_name: str,
    profile: str | None,
    region: str | None,
    name: str,
    build_only: bool,
    remove: bool,
    delete_data: bool,
    port: int | None,
    sam_arguments: tuple[str, ...],
) -> None:
    """Build Threadbox, deploy it, test it, and print a sign-in link for its first person. Run it again to upgrade.

    Other arguments go to `sam deploy`, such as: --parameter-overrides AlarmEmail=you@example.com
    """
    if stack_name.lower().startswith(("aws", "ssm")):
        raise click.BadParameter("SSM keeps names that start with aws or ssm for itself.", param_hint="--stack-name")
    if (delete_data and not remove) or (remove and (sam_arguments or build_only)):
        raise click.UsageError("--delete-data goes with --remove, and --remove with nothing that builds or deploys.")
    if build_only:
        click.echo(f"Built {build(ROOT, ROOT / 'build')}")
        return
    if emulator := Emulator(port) if port else None:
        emulator.take_the_place_of_aws()
    stack = Stack(stack_name, profile, region)
    folder = stack.folder_in((places.EMULATED if emulator else places.DEPLOYMENTS).expanduser())
    try:
        if remove:
            _remove(stack, folder, with_data=delete_data)
        else:
            _deploy(stack, folder, name, emulator, list(sam_arguments))
    except (BotoCoreError, ClientError) as error:
        raise click.ClickException(f"{error} It is safe to run the same command again.") from None


def _deploy(stack: Stack, folder: DataFolder, name: str, emulator: Emulator | None, arguments: list[str]) -> None:
    click.echo(f"Building, to deploy {stack.name} to {stack.account()}.")
    concurrency = quotas.read_concurrency(stack)
    template = build(ROOT, ROOT / "build", platform=None if emulator else LAMBDA_PLATFORM)
    arguments = quotas.with_parameters(arguments, quotas.fitted(concurrency, stack.parameters()))
    arguments += emulator.adapt(template, stack) if emulator else []
    outputs = stack.deploy(template, ROOT / "samconfig.toml", arguments)
    if emulator:
        emulator.add_routes(Template(), stack)
    link, token = stack.let_in(outputs, folder, name)
    click.echo("\nTesting it.")
    try:
        # At the API's own address, since a domain of the person's may not lead there yet.
        smoke_test(Client.at(outputs["ApiUrl"], token))
    except click.ClickException as error:
        where = f"The log group {stack.resources()['Logs']} may say why."
        raise click.ClickException(
            f"It is deployed, but failed its test. {error.message} {where}\nSign in: {link}"
        ) from None
    if advice := quotas.advice(concurrency, stack.client("lambda").meta.region_name):
        click.echo(f"\n{advice}")
    click.echo(f"\nThreadbox is running at {outputs['Url']}\n")
    click.echo("Once you have signed in, connect this machine, or any other, and its agents:")
    click.echo(f"  .venv/bin/threadbox login {outputs['Url']}\n  .venv/bin/threadbox connect claude --install\n")
    click.echo(f"Sign in (the link works once):\n  {link}")


def _remove(stack: Stack, folder: DataFolder, *, with_data: bool) -> None:
    account = stack.account()
    what = "and delete all its threads, files and secrets for good" if with_data else "and keep its data"
    if click.prompt(f"This will remove {stack.name} from {account}, {what}. Type its name to go on") != stack.name:
        raise click.ClickException("That is not its name. Nothing was removed.")
    note = folder.path / "kept.json"
    kept = removal.remove(stack, note)
    if with_data:
        removal.delete_data(stack, kept)
        click.echo("The stack and its data are gone.")
        if removal.forget_last(note):
            click.echo("An earlier stack of this name still has data. The same command again deletes that.")
    else:
        listed = "".join(f"\n  {name}: {resource}" for name, resource in kept.items())
        click.echo(f"The stack is gone. These stay, with the SSM parameters under /{stack.name}/:{listed}")
        click.echo("To delete them too, run the same command with --delete-data.")


if __name__ == "__main__":
    deploy(prog_name="scripts/deploy")
