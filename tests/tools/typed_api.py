"""Writes the threadbox command's typed calls from the OpenAPI document: those operations that its source uses."""

import json
import keyword
import re
import subprocess
import sys
from pathlib import Path

from tests.tools import operations_page
from web.openapi import document

ROOT = operations_page.PAGE.parents[1]
MODULE = ROOT / "scripts/threadbox_cli/server/api.py"
BEGINNING = '''\
"""The server's operations and their shapes. `scripts/docs` writes this file, with each operation that is used."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NotRequired, TypedDict

from threadbox_cli.server.request import Page, Request
'''
PLAIN = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}


class Types:
    def __init__(self, schemas):
        self.schemas, self.classes = schemas, {}

    def of(self, schema, *, is_sent):
        if "$ref" in schema:
            return self.named(schema["$ref"].rpartition("/")[2], is_sent=is_sent)
        if "anyOf" in schema:
            return " | ".join(dict.fromkeys(self.of(each, is_sent=is_sent) for each in schema["anyOf"]))
        if values := schema.get("enum") or ("const" in schema and [schema["const"]]):
            return f"Literal[{', '.join(map(repr, values))}]"
        if schema.get("type") == "array":
            return f"{'Sequence' if is_sent else 'list'}[{self.of(schema.get('items', {}), is_sent=is_sent)}]"
        if schema.get("type") == "object":
            values = schema.get("additionalProperties")
            return f"dict[str, {self.of(values, is_sent=is_sent) if isinstance(values, dict) else 'Any'}]"
        return PLAIN.get(schema.get("type"), "Any")

    def named(self, name, *, is_sent):
        schema = self.schemas[name]
        if page := re.fullmatch(r"Page_(\w+)_", name):
            return f"Page[{self.named(page[1], is_sent=False)}]"
        if "properties" not in schema:
            return self.of(schema, is_sent=is_sent)
        if name not in self.classes:
            self.classes[name] = ""
            lines = [f"class {name}(TypedDict):"]
            for field, each in schema["properties"].items():
                # A result always has its fields that have defaults.
                is_there = not is_sent or field in schema.get("required", [])
                kind = self.of(each, is_sent=is_sent)
                lines.append(f"    {field}: {kind if is_there else f'NotRequired[{kind}]'}")
            self.classes[name] = "\n".join(lines)
        return name


def function(types, method, path, operation):
    given = [(each["name"], each["schema"], each["required"]) for each in operation["parameters"] if "required" in each]
    if body := operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema"):
        given += [(name, each, name in body["required"]) for name, each in body["properties"].items()]
    parameters = []
    for name, schema, is_required in given:
        kind = types.of(schema, is_sent=True)
        kind = kind if is_required else f"{kind.removesuffix(' | None')} | None = None"
        parameters.append(f"{name}{'_' * keyword.iskeyword(name)}: {kind}")
    result = types.of(operation["responses"]["200"]["content"]["application/json"]["schema"], is_sent=False)
    signature = ", ".join(["*", *parameters] if parameters else [])
    call = f"Request({method.upper()!r}, {path!r}, locals())"
    return f"def {operation['operationId']}({signature}) -> Request[{result}]:\n    return {call}"


def module():
    described = json.loads(document())
    sources = "".join(each.read_text() for each in (ROOT / "scripts").rglob("*.py") if each != MODULE)
    used, types = set(re.findall(r"\bapi\.(\w+)", sources)), Types(described["components"]["schemas"])
    operations = [(method, path, each) for path, at in described["paths"].items() for method, each in at.items()]
    functions = sorted(function(types, *each) for each in operations if each[2]["operationId"] in used)
    text = "\n\n".join([BEGINNING, *sorted(types.classes.values()), *functions])
    ruff = [Path(sys.executable).with_name("ruff"), "format", "--stdin-filename", MODULE]
    return subprocess.check_output(ruff, input=text, text=True)


if __name__ == "__main__":
    MODULE.write_text(module(), encoding="utf-8")
    print(f"Wrote {MODULE}")
