"""Work from an agent that may not start any. It is asked as an approval, and posted only once that is allowed."""

import json

from threadbox.common.errors import invalid
from threadbox.model.accounts import Agent, Participant
from threadbox.model.activity import Post
from threadbox.model.questions import Action, Option, Question
from threadbox.store.transaction import Transaction
from threadbox.threads.questions import large_actions
from threadbox.threads.questions.approval_rules import ALLOW, DENY


def approval(asker: Participant, assignee: Agent, request: str, file_names: list[str], *, asks_too: bool) -> Question:
    if asks_too:
        raise invalid("questions", "this work must wait for your person's Allow, so ask in a message of its own.")
    return Question(
        key="start",
        prompt=f"Let {asker.name} give {assignee.name} this work?",
        options=[Option(label=ALLOW), Option(label=DENY)],
        stopped=True,
        action=Action(
            kind="other",
            tool=f"Work for {assignee.name}",
            input={"request": request, **({"files": ", ".join(file_names)} if file_names else {})},
        ),
        starts_work_for=assignee.agent_id,
    )


def request_in(tx: Transaction, post: Post, question: Question) -> str:
    """From the action, which no edit can change, so that what starts is what was shown."""
    assert question.action
    return str((question.action.input or json.loads(large_actions.input_json(tx, post, question)))["request"])
