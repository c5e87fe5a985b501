"""As close to AWS as one machine gets: deploys a build into a ministack server, and runs the main job there.

The build is for this machine's processor. ministack gives SAM's HTTP API no routes, so functions are invoked directly.
"""

import os
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx2

from tests.fakes.push_service import PushService
from tests.support.actor import Actor, eventually, sign_in
from tests.support.box import TEMPLATE
from tests.support.mcp_client import call_over_http
from tests.support.server import environment
from threadbox_deploy.build import LAMBDA_PYTHON, build
from threadbox_deploy.deploy import Stack
from threadbox_deploy.tools import UV
from threadbox_host.data_folder import DataFolder
from threadbox_host.gateway import Gateway
from threadbox_host.transport import GatewayTransport

MINISTACK = [UV, "tool", "run", "-q", "--python", LAMBDA_PYTHON, "--with", "aws-sam-translator", "ministack==1.5.33"]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def ministack():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    os.environ |= dict.fromkeys(["AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"], f"http://127.0.0.1:{port}")
    env = environment(BIND_HOST="127.0.0.1", MINISTACK_HOST="127.0.0.1", GATEWAY_PORT=str(port), PYTHONPATH="")
    process = subprocess.Popen(MINISTACK, env=env | {"LOG_LEVEL": "WARNING"}, start_new_session=True)
    try:
        eventually(lambda: is_listening(port), seconds=120)
        yield
    finally:
        os.killpg(process.pid, signal.SIGTERM)


def deploy(stack, folder):
    """Three things differ from a real deployment: the processor, and S3 and push services being on loopback."""
    template = build(TEMPLATE.root, folder / "build", platform=None)
    text = template.read_text().replace("https://s3.${AWS::Region}.${AWS::URLSuffix}", os.environ["AWS_ENDPOINT_URL"])
    template.write_text(text.replace("THREADBOX_TABLE:", "THREADBOX_ALLOW_LOOPBACK: '1'\n        THREADBOX_TABLE:"))
    stack.client("s3").create_bucket(Bucket="builds")
    arguments = ["--no-resolve-s3", "--s3-bucket", "builds", "--no-confirm-changeset", "--no-progressbar"]
    return stack.deploy(template, TEMPLATE.root / "samconfig.toml", arguments)


class Deployed:
    """A place for actors, whose requests become invocations."""

    checks_schemas = True

    def __init__(self, stack, url):
        resources = stack.client("cloudformation").describe_stack_resources(StackName=stack.name)["StackResources"]
        self.names = {each["LogicalResourceId"]: each["PhysicalResourceId"] for each in resources}
        self.stack, self.url = stack, url
        gateway = Gateway(TEMPLATE.routes, self, None, {urlsplit(url).hostname})
        self.request = httpx2.Client(base_url=url, transport=GatewayTransport(gateway)).request

    def invoke(self, function, event):
        return self.stack.invoke(self.names[function], event)


def main_job(place, person, link, pushes):
    agent, phone = person.new_agent("Ada"), pushes.register(person)
    question = {"prompt": "Deploy now?", "options": ["Ship it", "Wait"], "stopped": True}
    file_id = agent.create_upload(name="notes.txt", text="Release notes")["file_id"]
    sent = call_over_http(agent, "send_message", questions=[question], attachment_ids=[file_id], request_id="1")
    print("An agent asked over MCP, with a file in the bucket.")
    eventually(lambda: person.section(sent) == "stopped", seconds=90)
    assert "Deploy now?" in place.request("GET", "/app", headers={"cookie": sign_in(place, link)}).text
    print("The stream fed the projector, and the page shows the question.")
    eventually(lambda: phone.bodies == ["Deploy now?"], seconds=90)
    print("The queue fed the sender, and the phone got its push.")
    person.answer(sent, "Ship it")
    reply = call_over_http(agent, "wait_for_reply", thread_id=sent["thread_id"])["reply"]
    assert reply["answers"][0]["choices"] == ["Ship it"]
    print("The agent got the answer.")
    assert person.search(query="notes.txt")["items"][0]["post_id"] == sent["post_id"]
    for schedule in TEMPLATE.schedules:
        place.invoke(schedule.function, {})
    print("Search found it, and the schedules ran.")


with tempfile.TemporaryDirectory() as name, ministack(), PushService() as pushes:
    stack, folder = Stack("threadbox"), DataFolder(Path(name))
    outputs = deploy(stack, folder.path)
    link = stack.sign_in_link(outputs, folder, "Robin")
    place = Deployed(stack, outputs["Url"])
    print(f"Deployed {len(place.names)} resources.")
    main_job(place, Actor(place, folder.read_credentials().token), link, pushes)
