"""The releases of the agent clients that Threadbox is tested with."""

TESTED = {"claude": "2.1.358", "codex": "0.177.3"}
