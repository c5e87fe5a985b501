"""What AWS documents as a limit or a trap, held against the template and scripts/deploy."""

import json
import re
import subprocess
from collections import Counter
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from tests.support.box import TEMPLATE
from tests.support.deployed import SETTING
from tests.support.server import Server, environment
from tests.support.terminal import run_in_box
from threadbox_cli.server.client import Client
from threadbox_deploy import build, quotas, removal
from threadbox_deploy.smoke_test import smoke_test
from threadbox_deploy.stack import Stack
from threadbox_deploy.tools import WITH_SAM

TRANSFORM = """
import json, sys
from samtranslator.translator.transform import transform
from samtranslator.yaml_helper import yaml_parse
text = open("template.yaml").read().replace("functions/", "s3://builds/1").replace("layers/core/", "s3://builds/2")
json.dump(transform(yaml_parse(text), {}, None), sys.stdout)
"""
LONGEST_STATEMENT = 400
"""Of a function's resource policy, with the longest names and without its route."""


@pytest.fixture(scope="module")
def transformed():
    """As CloudFormation gets it."""
    dummy = dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"], "none") | {"AWS_DEFAULT_REGION": "us-east-1"}
    env = environment(AWS_ENDPOINT_URL="http://127.0.0.1:9", AWS_EC2_METADATA_DISABLED="true", PYTHONPATH="", **dummy)
    return json.loads(subprocess.check_output([*WITH_SAM, "python", "-c", TRANSFORM], cwd=TEMPLATE.root, env=env))


@pytest.mark.slow
def test_the_template_leaves_a_fifth_of_each_limit_free(transformed):
    resources, policies = transformed["Resources"].values(), Counter()
    for each in (each["Properties"] for each in resources if each["Type"] == "AWS::Lambda::Permission"):
        policies[str(each["FunctionName"])] += LONGEST_STATEMENT + len(json.dumps(each.get("SourceArn")))
    roles = [each["Properties"] for each in resources if each["Type"] == "AWS::IAM::Role"]
    used_of = {
        "resources": (len(resources), 500),
        "bytes of template": (len(json.dumps(transformed, indent=2)), 1_000_000),
        "bytes of resource policy": (max(policies.values()), 20_480),
        "routes": (len(TEMPLATE.routes), 300),
        "managed policies of a role": (max(len(each["ManagedPolicyArns"]) for each in roles), 10),
        "bytes of a role's own policies": (max(len(json.dumps(each.get("Policies"))) for each in roles), 10_240),
    }

    assert {name: used for name, (used, most) in used_of.items() if used > 0.8 * most} == {}


@pytest.mark.slow
def test_both_programs_can_use_credentials_from_aws_login():
    has_crt = subprocess.run([*WITH_SAM, "python", "-c", "import awscrt.crypto"], env=environment(PYTHONPATH=""))
    imported = subprocess.run(
        [TEMPLATE.root / "scripts/deploy", "--help"], env=environment(PYTHONPROFILEIMPORTTIME="1"), capture_output=True
    )

    assert (has_crt.returncode, imported.returncode, b"_awscrt" in imported.stderr) == (0, 0, True)


def test_no_function_needs_more_than_a_new_account_has():
    functions = [TEMPLATE.document["Globals"]["Function"] | each for each in TEMPLATE.functions.values()]
    defaults = {name: each["Default"] for name, each in TEMPLATE.document["Parameters"].items()}

    assert max(defaults.get(each["MemorySize"], each["MemorySize"]) for each in functions) == 512
    assert not any("ReservedConcurrentExecutions" in each for each in functions)


@pytest.mark.parametrize(
    ("concurrency", "deployed", "expected"),
    [
        (10, {}, {"WaitPlaces": "3"}),
        (1_000, {}, {"WaitPlaces": "0", "MailMemory": "1024"}),
        (1_000, {"WaitPlaces": "3", "MailMemory": "512"}, {"WaitPlaces": "0"}),
        (10, {"PublicUrl": ""}, {"WaitPlaces": "3", "MailMemory": "1024"}),
    ],
)
def test_the_stack_is_fitted_to_the_quota_and_keeps_what_it_had(concurrency, deployed, expected):
    assert quotas.fitted(concurrency, deployed) == expected
    assert (quotas.advice(concurrency, "eu-west-1") is None) == (concurrency > 10)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("--debug", "--debug --parameter-overrides A=1"),
        ("--parameter-overrides A=2 B=3 --debug", "--parameter-overrides A=1 A=2 B=3 --debug"),
        ("--parameter-overrides=B=3", "--parameter-overrides A=1 B=3"),
    ],
)
def test_fitted_parameters_join_the_persons_own_and_yield_to_them(given, expected):
    assert quotas.with_parameters(given.split(), {"A": "1"}) == expected.split()


@pytest.mark.parametrize("active", ["threadbox", "somebody-elses"])
def test_removal_first_turns_off_the_stacks_own_mail_rules_and_no_others(tmp_path, active):
    calls = []

    class Account:
        name = "threadbox"
        described = parameters = staticmethod(lambda: {"MailDomain": "inbox.example.com"})
        resources = staticmethod(lambda: {"Table": "table-1", "Api": "api-1"})

        def client(self, service):
            client = Mock()
            client.describe_active_receipt_rule_set.return_value = {"Metadata": {"Name": active}}
            client.set_active_receipt_rule_set = lambda: calls.append("turned off")
            client.delete_stack = lambda **_: calls.append("deleted")
            return client

    assert removal.remove(Account(), tmp_path / "kept.json") == {"Table": "table-1"}
    assert calls == ["turned off"] * (active == "threadbox") + ["deleted"]


def test_removing_a_second_stack_of_one_name_does_not_forget_the_firsts_data(tmp_path):
    def stack(table):
        return Mock(described=lambda: table, parameters=dict, resources=lambda: {"Table": table})

    note = tmp_path / "kept.json"
    kept = [removal.remove(stack(table), note)["Table"] for table in ("first", "second", None)]

    assert (kept, removal.forget_last(note)) == (["first", "second", "second"], 1)
    assert removal.remove(stack(None), note) == {"Table": "first"}


def test_a_stack_of_the_same_name_in_another_region_gets_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(Stack, "account", lambda self: f"account 1 in {self.region}")

    folders = [Stack("box", region=each).folder_in(tmp_path).path.name for each in ("eu", "us", "eu")]

    assert folders == ["box", "box-account-1-in-us", "box"]


def test_the_build_keeps_every_service_that_a_function_calls():
    sources = [each for top in ("functions", "layers") for each in (TEMPLATE.root / top).rglob("*.py")]
    called = {name for each in sources for name in re.findall(r'\bclient\("(\w+)"', each.read_text())}

    assert called | {"dynamodb"} == build.SERVICES


def test_the_smoke_test_leaves_no_trace_in_an_inbox_and_an_import_possible(server, box, agent, tmp_path, capsys):
    agent.send_message(body="From the laptop")
    assert run_in_box(box.person, "export", tmp_path / "all.zip").exit_code == 0

    smoke_test(Client.at(server.url, server.person.token))

    assert capsys.readouterr().out.endswith("A hosted agent can find where to sign in.\n")
    assert (server.person.rows(), len(server.person.list_people()["items"])) == ([], 1)
    assert server.run("import", tmp_path / "all.zip").returncode == 0
    assert [row["title"] for row in server.person.rows()] == ["From the laptop"]


@pytest.mark.slow
@pytest.mark.long
@pytest.mark.timeout(600)
def test_one_setting_points_the_behaviour_tests_at_a_running_threadbox(tmp_path):
    with Server(tmp_path / "data") as server:
        env = environment(**{SETTING: str(server.data)}, PYTEST_ADDOPTS="--maxprocesses 2")
        done = subprocess.run([TEMPLATE.root / "scripts/test"], env=env, capture_output=True, text=True)

        assert done.returncode == 0, done.stdout[-5000:]
        assert int(re.search(r"(\d+) passed", done.stdout)[1]) > 40
        assert server.person.rows() == []


def test_deleting_the_data_leaves_no_backup_and_can_be_run_again():
    """DynamoDB keeps a system backup of a table that is deleted while point-in-time recovery is on."""
    errors = SimpleNamespace(ResourceNotFoundException=KeyError, TableNotFoundException=LookupError)
    recoverable, backups = {"table-1": True}, []

    def update_continuous_backups(**arguments):
        if arguments["TableName"] not in recoverable:
            raise errors.TableNotFoundException
        setting = arguments["PointInTimeRecoverySpecification"]
        recoverable[arguments["TableName"]] = setting["PointInTimeRecoveryEnabled"]

    def delete_table(**arguments):
        if recoverable.pop(arguments["TableName"]):
            backups.append(arguments["TableName"])

    dynamodb = Mock(exceptions=errors, update_continuous_backups=update_continuous_backups, delete_table=delete_table)
    ssm = Mock(**{"get_paginator.return_value.paginate.return_value.search.return_value": []})

    for _ in range(2):
        stack = SimpleNamespace(name="threadbox", client={"dynamodb": dynamodb, "ssm": ssm}.get)
        removal.delete_data(stack, {"Table": "table-1"})

    assert (recoverable, backups) == ({}, [])
