"""Generated requests, valid and not, against the OpenAPI document."""

import json
import os

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from tests.support.actor import DOCUMENT, OPERATIONS
from tests.support.furnishing import furnish
from tests.support.server import Server

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", "10"))
SEED = int(os.environ.get("SCHEMATHESIS_SEED", "1"))
CHECKS = [schemathesis.checks.not_a_server_error, response_schema_conformance, content_type_conformance]
SCHEMA = schemathesis.openapi.from_dict(DOCUMENT)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("fuzzed") / "data", "--allow-loopback") as server:
        server.agent = server.person.new_agent("Ada")
        server.real = furnish(server.person, server.agent, server.person.new_group(), "word")
        # Revoking the agent would end the run early.
        server.real["agent_id"] = server.person.new_agent("Spare").id
        # So that no generated address is ever sent anything.
        server.person.set_account(person_id=server.person.id, locked=True)
        server.real["person_id"] = server.person.invite_person(name="Spare")["person"]["id"]
        yield server


@pytest.mark.parametrize("name", OPERATIONS)
def test_no_request_gets_a_500_or_a_response_outside_its_schema(server, name):
    method, path, declared = OPERATIONS[name]
    operation = SCHEMA[path][method]
    actor = server.agent if declared["x-who"] == "agents" else server.person
    real = {key: value for key, value in server.real.items() if key not in ("request_id", "cursor")}

    if name == "pause_for_export":
        # A pause would hold up the rest of the run.
        del real["export_id"]

    @seed(SEED)
    @settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    @given(operation.as_strategy() | operation.as_strategy(generation_mode=GenerationMode.NEGATIVE))
    def check(case):
        parts = [part for part in (case.path_parameters, case.query, case.body) if isinstance(part, dict)]
        for waiting in parts[-1:] if "timeout_seconds" in json.dumps(declared) else []:
            waiting["timeout_seconds"] = 0
        # As generated, and again with real ids, which gets past not_found.
        for replacements in ({}, real):
            for part in parts:
                part.update({key: replacements[key] for key in part.keys() & replacements.keys()})
            case.call_and_validate(server.url, session, {"authorization": f"Bearer {actor.token}"}, checks=CHECKS)

    with requests.Session() as session:
        session.trust_env = False
        check()
