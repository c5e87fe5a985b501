"""SSM's parameters, in a file that only its owner can read."""

import json
import threading
from pathlib import Path

from threadbox_host.messages import Request, Response
from threadbox_host.whole_files import write_privately


class Parameters:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()

    def answer_sdk(self, request: Request) -> Response:
        action, asked = dict(request.headers)["x-amz-target"].rpartition(".")[2], json.loads(request.body)
        name = asked["Name"]
        with self._lock:
            values = json.loads(self._path.read_bytes()) if self._path.exists() else {}
            if (action == "PutParameter") == (name in values):
                error = "ParameterAlreadyExists" if name in values else "ParameterNotFound"
                return Response.of_aws(400, __type=error)
            if action == "GetParameter":
                return Response.of_aws(200, Parameter={"Name": name, "Value": values[name]})
            if action == "PutParameter":
                values[name] = asked["Value"]
            else:
                del values[name]
            write_privately(self._path, json.dumps(values, indent=2) + "\n")
            return Response.of_aws(200)
