"""What the app's screens call the things that the API names by argument."""

_NOUNS = {
    "after_minutes": "number of minutes",
    "arguments": "request",
    "attachment_ids": "files",
    "base64": "file",
    "body": "text",
    "clear": "fields to empty",
    "cursor": "place in the list",
    "edited_input": "edited action",
    "end": "end time",
    "label": "name",
    "query": "search",
    "quota_bytes": "quota",
    "start": "start time",
    "subject": "title",
    "until": "time",
    "url": "address",
}


def noun(field: str) -> str:
    """Of a path such as answers.0.text, only the last name counts."""
    name = next((each for each in reversed(field.split(".")) if not each.isdigit()), "arguments")
    return _NOUNS.get(name) or name.replace("_ids", "s").removesuffix("_id").replace("_", " ")


def subject(field: str) -> str:
    return f"Each of the {noun(field)}" if field.rpartition(".")[2].isdigit() else f"The {noun(field)}"
