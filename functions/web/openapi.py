"""The OpenAPI document, made from the operations' declarations."""

import json
from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from registry import all_operations
from threadbox import __version__
from threadbox.api.operation import Operation
from threadbox.common.errors import Code

_REFERENCE = "#/components/schemas/{model}"
_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "The same as request_id.",
    "schema": {"type": "string"},
}


class Error(BaseModel):
    code: Code
    message: str
    field: str | None = None


class Refusal(BaseModel):
    error: Error


@cache
def document() -> str:
    operations = all_operations().values()
    models: list[tuple[type[BaseModel], JsonSchemaMode]] = [(Refusal, "serialization")]
    models += [(operation.result, "serialization") for operation in operations]
    models += [(operation.arguments, "validation") for operation in operations]
    references, schemas = models_json_schema(models, ref_template=_REFERENCE)
    definitions = schemas["$defs"]

    paths: dict[str, dict[str, Any]] = {}
    for operation in operations:
        arguments = definitions[references[operation.arguments, "validation"]["$ref"].rpartition("/")[2]]
        paths.setdefault(operation.path, {})[operation.method.lower()] = {
            "operationId": operation.name,
            "description": operation.description,
            "x-who": operation.who,
            "x-mcp-tool": operation.tool is not None,
            **_input(operation, arguments),
            "responses": {
                "200": {"description": "The result.", **_json(references[operation.result, "serialization"])},
                "default": {"description": "A refusal.", **_json(references[Refusal, "serialization"])},
            },
        }
    for name in {operation.arguments.__name__ for operation in operations}:
        del definitions[name]
    return json.dumps(
        {
            "openapi": "3.1.0",
            "info": {"title": "Threadbox", "version": __version__, "license": {"name": "MIT", "identifier": "MIT"}},
            "security": [{"token": []}],
            "paths": paths,
            "components": {"schemas": definitions, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        }
    )


def _input(operation: Operation[Any], arguments: dict[str, Any]) -> dict[str, Any]:
    properties, required = arguments["properties"], arguments.get("required", [])
    in_path = {name for name in properties if f"{{{name}}}" in operation.path}
    parameters = [
        {"name": name, "in": "path" if name in in_path else "query", "required": name in required, "schema": schema}
        for name, schema in properties.items()
        if name in in_path or operation.method == "GET"
    ]
    if operation.method == "GET":
        return {"parameters": parameters}
    body = {
        "type": "object",
        "additionalProperties": False,
        "properties": {name: schema for name, schema in properties.items() if name not in in_path},
        "required": [name for name in required if name not in in_path],
    }
    return {"parameters": [*parameters, _IDEMPOTENCY_KEY], "requestBody": {"required": True, **_json(body)}}


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}
