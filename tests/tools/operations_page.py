"""Writes docs/operations.md from the operations' declarations."""

from pathlib import Path

from registry import all_operations

PAGE = Path(__file__).parents[2] / "docs/operations.md"
INTRODUCTION = """\
# Operations

`scripts/docs` writes this page. `GET /openapi.json` has the types and the results. **Bold** arguments are required.
Every command (POST) also takes `request_id`.
"""
OFFERED = {"inbox": "MCP, in the inbox set", "full": "MCP", None: None}


def entry(operation):
    fields = {field.alias or name: field for name, field in operation.arguments.model_fields.items()}
    fields.pop("request_id", None)
    arguments = [f"**`{name}`**" if field.is_required() else f"`{name}`" for name, field in fields.items()]
    facts = [f"`{operation.route}`", OFFERED[operation.tool], operation.who != "anyone" and f"{operation.who} only"]
    facts += ["also for a machine"] * operation.for_machines
    paragraphs = [f"### {operation.name}", " · ".join(filter(None, facts)), *operation.description.splitlines()]
    return "\n\n".join([*paragraphs, *([f"Arguments: {', '.join(arguments)}"] if arguments else [])])


def page():
    areas = {}
    for name, operation in sorted(all_operations().items()):
        [file] = PAGE.parents[1].glob(f"functions/*/*/{name}.py")
        areas.setdefault(file.parent.name, []).append(entry(operation))
    sections = ["\n\n".join([f"## {area.capitalize()}", *entries]) for area, entries in sorted(areas.items())]
    return "\n".join([INTRODUCTION, "\n\n".join(sections), ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
    print(f"Wrote {PAGE}")
