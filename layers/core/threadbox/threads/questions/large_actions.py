"""Keeping an action that is too large for its post beside the post."""

import json

from threadbox.model.activity import Post
from threadbox.model.questions import ActionPart, Question
from threadbox.store.transaction import Transaction
from threadbox.threads.questions import approval_rules


def set_apart(tx: Transaction, post: Post) -> None:
    stored = approval_rules.as_stored(post.questions)
    post.questions = [question for question, _ in stored]
    for ordinal, (_, parts) in enumerate(stored):
        for part, text in enumerate(parts):
            tx.put(ActionPart(post_id=post.post_id, ordinal=ordinal, part=part, text=text))


def input_json(tx: Transaction, post: Post, question: Question) -> str:
    """Empty unless the question's action was set apart."""
    ordinal, count = post.questions.index(question), question.action.parts if question.action else 0
    keys = [ActionPart.at(post.post_id, ordinal, part) for part in range(count)]
    tx.prefetch(*keys)
    return "".join(tx.expect(key).text for key in keys)


def put_back(tx: Transaction, post: Post, most_parts: int) -> Post:
    """A copy with each action whole that has no more parts than that."""

    def whole(question: Question) -> Question:
        if not (question.action and 0 < question.action.parts <= most_parts):
            return question
        action = question.action.model_copy(update={"input": json.loads(input_json(tx, post, question))})
        return question.model_copy(update={"action": action})

    return post.model_copy(update={"questions": [*map(whole, post.questions)]})
