"""A CloudFormation stack: deploying a built template, and letting its first person in."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import botocore.session
import click
from botocore.exceptions import BotoCoreError, ClientError

from threadbox_cli.server import api
from threadbox_cli.server.client import Client, Refused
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

    def folder_in(self, root: Path) -> DataFolder:
        """A stack of the same name elsewhere gets another, or connected agents would start to write to that one."""
        account, claim = self.account(), root / self.name / "account.txt"
        if not claim.exists():
            claim.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            claim.write_text(account, encoding="utf-8")
        is_ours = claim.read_text(encoding="utf-8") == account
        return DataFolder(claim.parent if is_ours else root / f"{self.name} {account}".replace(" ", "-"))

    def described(self) -> dict[str, Any]:
        """Empty if there is no such stack."""
        try:
            [stack] = self.client("cloudformation").describe_stacks(StackName=self.name)["Stacks"]
        except ClientError as error:
            if "does not exist" not in str(error):
                raise
            return {}
        return {} if stack["StackStatus"] == "DELETE_COMPLETE" else dict(stack)

    def parameters(self) -> dict[str, str]:
        return {each["ParameterKey"]: each["ParameterValue"] for each in self.described().get("Parameters", [])}

    def resources(self) -> dict[str, str]:
        """From each name in the template to the one on AWS."""
        pages = self.client("cloudformation").get_paginator("list_stack_resources").paginate(StackName=self.name)
        found = pages.search("StackResourceSummaries")
        return {each["LogicalResourceId"]: each.get("PhysicalResourceId", "") for each in found}

    def deploy(self, template: Path, config: Path, sam_arguments: Sequence[str]) -> dict[str, str]:
        """Returns the outputs."""
        place = ["--stack-name", self.name, "--region", self.client("cloudformation").meta.region_name]
        place += ["--profile", self.profile] if self.profile else []
        before = self._changes_not_made()
        run(*SAM, "deploy", "-t", template, "--config-file", config, *place, *sam_arguments)
        # SAM also ends well when its changes are declined.
        if self._changes_not_made() - before or not (outputs := self.described().get("Outputs")):
            raise click.ClickException("Nothing was deployed, because the changes were not confirmed.")
        return {each["OutputKey"]: each["OutputValue"] for each in outputs}

    def _changes_not_made(self) -> set[str]:
        if not self.described():
            return set()
        pages = self.client("cloudformation").get_paginator("list_change_sets").paginate(StackName=self.name)
        return set(pages.search("Summaries[?ExecutionStatus == 'AVAILABLE'].ChangeSetId"))

    def invoke(self, function: str, event: object) -> Any:
        answer = self.client("lambda").invoke(FunctionName=function, Payload=json.dumps(event))
        result = json.load(answer["Payload"])
        if "FunctionError" in answer:
            raise click.ClickException(f"{function} failed: {result.get('errorMessage')}")
        return result

    def let_in(self, outputs: dict[str, str], folder: DataFolder, name: str) -> tuple[str, str]:
        """Returns a sign-in link, and the first person's token, which is kept in the folder."""
        stored, url = folder.read_credentials(), outputs["Url"]
        token = stored.token if stored and stored.url == url and _works(outputs, stored.token) else None
        person = self.invoke(outputs["FirstPersonFunction"], {"name": name, "link_at": url, "with_token": not token})
        folder.write_credentials(Credentials(url, token := token or person["token"]))
        return person["link"], token


def _works(outputs: dict[str, str], token: str) -> bool:
    try:
        Client.at(outputs.get("ApiUrl", outputs["Url"]), token).call(api.get_profile())
    except click.ClickException as error:
        return not isinstance(error, Refused)
    return True
