"""Keeping an action that is too large for its post beside the post."""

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
