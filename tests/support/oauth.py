"""An OAuth client that takes each step by hand, and the person's browser beside it."""

import base64
import hashlib
from functools import cached_property
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.support.actor import Actor, Refused
from threadbox.common.errors import STATUS

REDIRECT, VERIFIER = "https://app.example/callback?from=here", "v" * 43


def challenge(verifier):
    return base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")


def answer_in(response):
    assert response.status_code == 303, response.text
    return dict(parse_qsl(urlsplit(response.headers["location"]).query))


def register(place, **description):
    described = {"client_name": "An app", "redirect_uris": [REDIRECT], "token_endpoint_auth_method": "none"}
    return place.request("POST", "/oauth/register", json=described | description)


class App:
    def __init__(self, person, client_id=None, **description):
        self.person, self.place = person, person.place
        self.registered = {"client_id": client_id} if client_id else register(self.place, **description).json()

    def address(self, **changed):
        asked = {"response_type": "code", "client_id": self.registered["client_id"], "redirect_uri": REDIRECT}
        asked |= {"code_challenge": challenge(VERIFIER), "code_challenge_method": "S256", "state": "a&b"}
        asked |= {"resource": f"{self.place.url}/mcp"} | changed
        return "/app/connect?" + urlencode({name: value for name, value in asked.items() if value})

    def page(self, **changed):
        return self.person.request("GET", self.address(**changed), headers={"accept": "text/html"})

    def consent(self, form=(), **changed):
        return self.person.request("POST", self.address(**changed), data={"decision": "Allow", **dict(form)})

    def token(self, **form):
        known = {name: self.registered[name] for name in ("client_id", "client_secret") if name in self.registered}
        return self.place.request(
            "POST", "/oauth/token", data={name: value for name, value in (known | form).items() if value}
        )

    def redeem(self, code, **changed):
        given = {"grant_type": "authorization_code", "code": code, "code_verifier": VERIFIER, "redirect_uri": REDIRECT}
        return self.token(**given | {"resource": f"{self.place.url}/mcp"} | changed)

    def connect(self, **form):
        redeemed = self.redeem(answer_in(self.consent(form))["code"])
        assert redeemed.status_code == 200, redeemed.text
        return redeemed.json()

    def refresh(self, tokens, **changed):
        return self.token(grant_type="refresh_token", refresh_token=tokens["refresh_token"], **changed)

    def works(self, tokens):
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_profile", "arguments": {}}}
        actor = Actor(self.place, tokens["access_token"])
        return {200: True, 401: False}[
            actor.request("POST", "/mcp", json=call, headers={"accept": "application/json"}).status_code
        ]


def connected_app_id(person, agent):
    App(person).connect(agent_id=agent.id)
    return person.list_apps()["items"][0]["app_id"]


class AppActor(Actor):
    """A connected app, whose only door is /mcp. What is no tool is tried over HTTP, where its token is refused."""

    @classmethod
    def connected_by(cls, person, **form):
        return cls(person.place, App(person).connect(**form)["access_token"])

    def call(self, operation, /, **arguments):
        if operation not in self._tools:
            return super().call(operation, **arguments)
        result = self._rpc("tools/call", name=operation, arguments=arguments)
        if result.get("isError"):
            error = result["structuredContent"]["error"]
            raise Refused(STATUS[error["code"]], error)
        return result["structuredContent"]

    @cached_property
    def _tools(self):
        return {each["name"] for each in self._rpc("tools/list")["tools"]}

    def _rpc(self, method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return self.request("POST", "/mcp", json=message, headers={"accept": "application/json"}).json()["result"]
