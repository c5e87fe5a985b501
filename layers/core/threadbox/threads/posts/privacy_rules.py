"""What is left of a post for an agent that takes no part in its thread: the words, and nothing off a machine."""

from threadbox.model.activity import Post
from threadbox.model.comments import Comment
from threadbox.model.questions import Action, Answer, Ending, Question
from threadbox.threads.questions.approval_rules import ALLOW, DENY

PROMPT = "An approval"


def shared_part(post: Post) -> Post:
    """It equals the post if that has nothing private."""
    approvals = {each.key for each in post.questions if each.action}
    is_an_agents = post.author.kind == "agent"
    return post.model_copy(
        update={
            "questions": [_question(each) for each in post.questions],
            "endings": {key: _ending(each) if key in approvals else each for key, each in post.endings.items()},
            "answers": [_answer(each, is_a_grant=place in post.grants) for place, each in enumerate(post.answers)],
            "comments": [_comment(each) for each in post.comments],
            "attachments": [each for each in post.attachments if not each.is_private(from_an_agent=is_an_agents)],
        }
    )


def has_an_approval_or_a_diff(post: Post) -> bool:
    return shared_part(post) != post or any(fence in post.body for fence in ("```diff", "```patch", "~~~diff"))


def _question(question: Question) -> Question:
    if question.action is None:
        return question
    # A prompt often repeats the action, and so does the rule of a wider grant.
    options = [each for each in question.options if each.label in (ALLOW, DENY)]
    action = Action(kind=question.action.kind, tool=question.action.tool)
    return question.model_copy(update={"prompt": PROMPT, "action": action, "options": options, "recommended": None})


def _answer(answer: Answer, *, is_a_grant: bool) -> Answer:
    if not is_a_grant and answer.choices not in ([ALLOW], [DENY]):
        return answer
    choices = [ALLOW] if is_a_grant else answer.choices
    return answer.model_copy(update={"prompt": PROMPT, "choices": choices, "edited_input": None})


def _ending(ending: Ending) -> Ending:
    return ending.model_copy(update={"choices": [each if each == DENY else ALLOW for each in ending.choices]})


def _comment(comment: Comment) -> Comment:
    return comment.model_copy(update={"quote": ""}) if comment.key or comment.file_id else comment
