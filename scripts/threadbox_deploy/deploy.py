"""Deploying a built template, and letting its first person in."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import botocore.session
import click
from botocore.exceptions import BotoCoreError, ClientError

from threadbox_deploy.tools import SAM, run
from threadbox_host.data_folder import Credentials, DataFolder


@dataclass(frozen=True)
class Stack:
    name: str
    profile: str | None = None
    region: str | None = None

    def client(self, service: str) -> Any:
        return botocore.session.Session(profile=self.profile).create_client(service, self.region)

    def account(self) -> str:
        """Asked first, so that missing credentials do not wait for the build."""
        try:
            region = self.client("cloudformation").meta.region_name
            return f"account {self.client('sts').get_caller_identity()['Account']} in {region}"
        except (BotoCoreError, ClientError) as error:
            raise click.ClickException(f"{error} Sign in to AWS first, or pass --profile and --region.") from None

    def deploy(self, template: Path, config: Path, sam_arguments: Sequence[str]) -> dict[str, str]:
        """Returns the outputs."""
        cloudformation = self.client("cloudformation")
        place = ["--stack-name", self.name, "--region", cloudformation.meta.region_name]
        place += ["--profile", self.profile] if self.profile else []
        run(*SAM, "deploy", "-t", template, "--config-file", config, *place, *sam_arguments)
        [stack] = cloudformation.describe_stacks(StackName=self.name)["Stacks"]
        if not stack.get("Outputs"):
            raise click.ClickException("The stack was not deployed.")
        return {each["OutputKey"]: each["OutputValue"] for each in stack["Outputs"]}

    def invoke(self, function: str, event: object) -> Any:
        answer = self.client("lambda").invoke(FunctionName=function, Payload=json.dumps(event))
        result = json.load(answer["Payload"])
        if "FunctionError" in answer:
            raise click.ClickException(f"{function} failed: {result.get('errorMessage')}")
        return result

    def sign_in_link(self, outputs: dict[str, str], folder: DataFolder, name: str) -> str:
        """Also keeps a token in the folder, unless it has one for this deployment."""
        stored, url = folder.read_credentials(), outputs["Url"]
        event = {"name": name, "link_at": url, "with_token": stored is None or stored.url != url}
        person = self.invoke(outputs["FirstPersonFunction"], event)
        if event["with_token"]:
            folder.write_credentials(Credentials(url, person["token"]))
        return str(person["link"])
