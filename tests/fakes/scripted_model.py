"""A stand-in for the model behind each agent client. It plays a script, and records what it was sent."""

import itertools
import json
from dataclasses import dataclass, field

from tests.fakes.loopback import Fake

_ids = itertools.count(1)
TOKENS_IN, TOKENS_OUT = 1_000, 50
"""What each call is said to have used."""


@dataclass
class Use:
    """A step that calls a tool. A step that is a string ends the turn with those words."""

    tool: str
    input: dict
    namespace: str | None = None


@dataclass
class Refuse:
    """A step at which the model's service answers with an error."""

    status: int
    kind: str
    message: str
    headers: dict = field(default_factory=dict)
    more: dict = field(default_factory=dict)
    """Further fields of the error."""


@dataclass
class Script:
    """One conversation. A step is words, a Use, a list of Uses, or a function from `heard` to one of these."""

    task: str
    steps: list
    requests: list = field(default_factory=list)
    played: dict = field(default_factory=dict)
    settings: list = field(default_factory=list)
    """Of each request: the model that it named, and its effort."""

    @property
    def heard(self):
        """All that the client has told the model since the task, as one text."""
        return "\n".join(_texts(self.requests[-1])) if self.requests else ""

    @property
    def results(self):
        """What each tool call returned, in order."""
        blocks = [block for message in self.requests[-1] for block in _blocks(message)] if self.requests else []
        kinds = ("tool_result", "function_call_output", "custom_tool_call_output")
        return [
            "\n".join(_texts(block))
            for block in blocks
            if block.get("type") in kinds or block.get("role") == "tool" or "functionResponse" in block
        ]

    def next_step(self, history):
        self.requests.append(history)
        # Keyed by the history's length, so that a request which the client repeats gets the same step.
        index = self.played.setdefault(len(history), len(self.played))
        step = self.steps[index] if index < len(self.steps) else "The script has ended."
        return step(self) if callable(step) else step


class ScriptedModel(Fake):
    def __init__(self):
        super().__init__()
        self._scripts = []

    def script(self, task, *steps):
        self._scripts.append(Script(task, list(steps)))
        return self._scripts[-1]

    def answer(self, request):
        dialect = next((each for ending, each in _DIALECTS.items() if request.path.endswith(ending)), None)
        if request.method != "POST" or dialect is None:
            return 404, {}
        body = request.json
        history = body.get("messages") or body.get("contents") or body["input"]
        script = next((each for each in self._scripts if each.task in "\n".join(_texts(history))), None)
        # Clients also ask for titles and summaries, and offer no tools then.
        is_a_turn = script and body.get("tools") and not body.get("text", {}).get("format")
        if is_a_turn:
            effort = (body.get("output_config") or body.get("reasoning") or {}).get("effort")
            script.settings.append((body.get("model") or request.path.rpartition("/")[2].partition(":")[0], effort))
        step = script.next_step(history) if is_a_turn else "Untitled"
        if isinstance(step, Refuse):
            error = {"type": "error", "error": {"type": step.kind, "message": step.message, **step.more}}
            return step.status, error, {"content-type": "application/json", "x-should-retry": "false", **step.headers}
        events = dialect(step if isinstance(step, list) else [step], body)
        return 200, "".join(map(_as_an_event, events)).encode(), {"content-type": "text/event-stream"}


def _as_an_event(data):
    return (f"event: {data['type']}\n" if "type" in data else "") + f"data: {json.dumps(data)}\n\n"


def _anthropic(steps, body):
    usage = {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT}
    message = {"id": f"msg_{next(_ids)}", "type": "message", "role": "assistant", "model": body["model"], "content": []}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    for index, step in enumerate(steps):
        if isinstance(step, Use):
            block = {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": step.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(step.input)}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if isinstance(steps[-1], Use) else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _openai(steps, body):
    response = {"id": f"resp_{next(_ids)}"}
    yield {"type": "response.created", "response": response}
    for step in steps:
        if isinstance(step, Use):
            item = {"type": "function_call", "call_id": f"call_{next(_ids)}", "name": step.tool}
            item |= {"arguments": json.dumps(step.input)} | ({"namespace": step.namespace} if step.namespace else {})
        else:
            content = [{"type": "output_text", "text": step}]
            item = {"type": "message", "id": f"msg_{next(_ids)}", "role": "assistant", "content": content}
        yield {"type": "response.output_item.done", "item": item}
    usage = {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT, "total_tokens": TOKENS_IN + TOKENS_OUT}
    yield {"type": "response.completed", "response": response | {"usage": usage}}


def _chat_completions(steps, body):
    chunk = {"id": f"chat_{next(_ids)}", "object": "chat.completion.chunk", "created": 0, "model": body["model"]}
    for index, step in enumerate(steps):
        delta = {"content": step}
        if isinstance(step, Use):
            function = {"name": step.tool, "arguments": json.dumps(step.input)}
            delta = {
                "tool_calls": [{"index": index, "id": f"call_{next(_ids)}", "type": "function", "function": function}]
            }
        yield chunk | {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]}
    ending = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if isinstance(steps[-1], Use) else "stop"}
    usage = {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT, "total_tokens": TOKENS_IN + TOKENS_OUT}
    yield chunk | {"choices": [ending], "usage": usage}


def _gemini(steps, body):
    parts = [
        {"functionCall": {"name": step.tool, "args": step.input}} if isinstance(step, Use) else {"text": step}
        for step in steps
    ]
    usage = {"promptTokenCount": TOKENS_IN, "candidatesTokenCount": TOKENS_OUT}
    yield {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": usage,
    }


_DIALECTS = {
    "/messages": _anthropic,
    "/responses": _openai,
    "/chat/completions": _chat_completions,
    ":streamGenerateContent": _gemini,
}


def _blocks(message):
    blocks = message.get("content") or message.get("parts")
    return blocks if isinstance(blocks, list) and message.get("role") != "tool" else [message]


def _texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _texts(each)
    elif isinstance(value, dict):
        yield from _texts(
            [
                value.get(name)
                for name in ("text", "content", "output", "parts", "functionResponse", "response", "error")
            ]
        )
