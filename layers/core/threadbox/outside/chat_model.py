"""A language model behind the OpenAI-compatible chat API, which Bedrock, Ollama and llama.cpp all offer."""

import json
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, Field

from threadbox.outside import destination_rules, network
from threadbox.outside.setups import Secret, Settings, Text

SERVICE = "model"
MOST_TOKENS = 600
ANSWER_BYTES = 200_000


class Unusable(Exception):
    """The message never holds the model's words, which may repeat the person's."""


def _base_url(url: str) -> str:
    if problem := destination_rules.url_problem(url, allow_loopback=True):
        raise ValueError(problem)
    if "?" in url or "#" in url:
        raise ValueError("must have no ? and no #")
    return url.rstrip("/").removesuffix("/chat/completions")


class ChatModel(Settings):
    url: Annotated[Text, AfterValidator(_base_url)] = Field(
        title="Address", description="Such as http://localhost:11434/v1 for Ollama."
    )
    model: Text
    key: Secret = ""

    def complete(self, instructions: str, data: str, schema: Mapping[str, object]) -> str:
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": data}]
        plain = {"model": self.model, "messages": messages}
        shape = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}
        reply = self._post(plain | {"response_format": shape, "temperature": 0, "max_tokens": MOST_TOKENS})
        if reply.status in (400, 422):
            # Servers and models differ in which of those three they accept.
            reply = self._post(plain)
        if not reply.ok:
            raise Unusable(f"The model's server answered {reply.status}.")
        try:
            return str(json.loads(reply.body)["choices"][0]["message"]["content"])
        except (LookupError, TypeError, ValueError, RecursionError):
            raise Unusable("The model's server did not answer as the chat API does.") from None

    def _post(self, body: Mapping[str, object]) -> network.Reply:
        headers = {"content-type": "application/json", **({"authorization": f"Bearer {self.key}"} if self.key else {})}
        url, sent = f"{self.url}/chat/completions", json.dumps(body).encode()
        try:
            # An admin chose the address, and a model on the same machine is the usual case.
            return network.request("POST", url, headers, sent, most_bytes=ANSWER_BYTES, loopback=True)
        except (network.Unreached, network.Unanswered) as error:
            raise Unusable(str(error)) from None
