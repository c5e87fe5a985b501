"""Invoking the template's functions, as Lambda would."""

import importlib
import os
import secrets
import sys
import uuid
from dataclasses import dataclass, field
from typing import Any

from threadbox_host.services.objects import PREFIX
from threadbox_host.template import Template

SOCKET_PATH = "/socket"

# Whatever AWS set-up this machine has, no local run may use it. The engine answers before any socket opens.
_NO_REAL_AWS = {
    "AWS_ACCESS_KEY_ID": "local",
    # It signs file URLs, so it must be unguessable. They are short-lived, so it need not outlive the process.
    "AWS_SECRET_ACCESS_KEY": secrets.token_hex(20),
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}


@dataclass(frozen=True)
class Context:
    function_name: str
    aws_request_id: str = field(default_factory=lambda: str(uuid.uuid4()))


@dataclass(frozen=True)
class Options:
    """What the template's parameters and the server's flags decide."""

    public_url: str
    push_contact: str = ""
    allow_loopback: bool = False
    holds_connections: bool = False


def prepare_process(template: Template, options: Options) -> None:
    """Give this process a function's environment and import path."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        del os.environ[name]
    os.environ.update(
        _NO_REAL_AWS | template.environment(PublicUrl=options.public_url, PushContact=options.push_contact)
    )
    os.environ["AWS_ENDPOINT_URL_S3"] = options.public_url + PREFIX
    del os.environ["AWS_ENDPOINT_URL_APIGATEWAYMANAGEMENTAPI"]
    os.environ["THREADBOX_SOCKET_URL"] = SOCKET_PATH
    os.environ["THREADBOX_PARAMETERS"] = ""
    os.environ["THREADBOX_ALLOW_LOOPBACK"] = "1" if options.allow_loopback else ""
    os.environ["THREADBOX_HOLDS_CONNECTIONS"] = "1" if options.holds_connections else ""
    os.environ.setdefault("POWERTOOLS_LOG_LEVEL", "WARNING")
    os.environ.setdefault("POWERTOOLS_METRICS_DISABLED", "true")
    if str(template.code) not in sys.path:
        sys.path.insert(0, str(template.code))


class Functions:
    def __init__(self, template: Template) -> None:
        self._handlers = {name: each["Handler"].rpartition(".") for name, each in template.functions.items()}

    def load_all(self) -> None:
        """So that an upgrade of the files cannot mix two releases in one process."""
        for module, _, _ in self._handlers.values():
            importlib.import_module(module)

    def invoke(self, name: str, event: dict[str, Any]) -> Any:
        module, _, handler = self._handlers[name]
        return getattr(importlib.import_module(module), handler)(event, Context(name))
