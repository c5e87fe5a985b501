"""Removing a stack. Its data stays unless that is asked for too."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
from botocore.exceptions import ClientError, WaiterError

from threadbox_deploy.stack import Stack

KEPT = ("Table", "Bucket", "FailedBatches")


def remove(stack: Stack, note: Path) -> dict[str, str]:
    """Returns what holds its data. That goes in `note` first, since a deleted stack no longer tells."""
    if stack.described():
        resources = stack.resources()
        kept = {name: resources[name] for name in KEPT if resources.get(name)}
        _write(note, [*(each for each in _read(note) if each != kept), kept])
        stop_receiving_mail(stack)
        cloudformation = stack.client("cloudformation")
        cloudformation.delete_stack(StackName=stack.name)
        try:
            cloudformation.get_waiter("stack_delete_complete").wait(
                StackName=stack.name, WaiterConfig={"Delay": 5, "MaxAttempts": 720}
            )
        except WaiterError:
            raise click.ClickException("The stack was not deleted. Its events in CloudFormation say why.") from None
    elif not _read(note):
        raise click.ClickException(f"There is no stack named {stack.name} in this account and region.")
    return _read(note)[-1]


def forget_last(note: Path) -> int:
    """Returns how many earlier stacks of this name still have data."""
    _write(note, earlier := _read(note)[:-1])
    return len(earlier)


def _read(note: Path) -> list[dict[str, str]]:
    return list(json.loads(note.read_bytes())) if note.exists() else []


def _write(note: Path, removals: list[dict[str, str]]) -> None:
    note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    note.write_text(json.dumps(removals), encoding="utf-8")


def stop_receiving_mail(stack: Stack) -> None:
    """SES refuses to delete the active rule set, which would leave the stack half deleted."""
    if stack.parameters().get("MailDomain"):
        ses = stack.client("ses")
        if ses.describe_active_receipt_rule_set().get("Metadata", {}).get("Name") == stack.name:
            ses.set_active_receipt_rule_set()


def delete_data(stack: Stack, kept: dict[str, str]) -> None:
    """It can be run again after an interruption."""
    dynamodb, ssm = stack.client("dynamodb"), stack.client("ssm")
    for name, resource in kept.items():
        if name == "Table":
            with suppress(dynamodb.exceptions.ResourceNotFoundException, dynamodb.exceptions.TableNotFoundException):
                # While this is on, deleting a table leaves a backup of it that can be restored for 35 days.
                off = {"PointInTimeRecoveryEnabled": False}
                dynamodb.update_continuous_backups(TableName=resource, PointInTimeRecoverySpecification=off)
                dynamodb.delete_table(TableName=resource)
        else:
            _delete_bucket(stack.client("s3"), resource)
    for folder in ("keys", "settings"):
        pages = ssm.get_paginator("get_parameters_by_path").paginate(Path=f"/{stack.name}/{folder}", Recursive=True)
        for parameter in list(pages.search("Parameters[].Name")):
            ssm.delete_parameter(Name=parameter)


def _delete_bucket(s3: Any, bucket: str) -> None:
    try:
        while found := s3.list_objects_v2(Bucket=bucket).get("Contents"):
            answer = s3.delete_objects(Bucket=bucket, Delete={"Objects": [{"Key": each["Key"]} for each in found]})
            if answer.get("Errors"):
                raise click.ClickException(f"{bucket} cannot be emptied: {answer['Errors'][0]['Message']}")
        s3.delete_bucket(Bucket=bucket)
    except ClientError as error:
        if error.response["Error"]["Code"] != "NoSuchBucket":
            raise
