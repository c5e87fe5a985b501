"""Completing a model's calls to Threadbox's own tools, and sparing the harmless ones a permission prompt."""

from threadbox_cli.machine.notes import Json
from threadbox_cli.terminal.connection import Round
from threadbox_cli.terminal.conversation import Conversation

PREFIX = "mcp__threadbox__"
_ASKING = {"send_message", "close_question"}
READING = {
    "count_topics",
    "get_discussion",
    "get_file",
    "get_post",
    "get_profile",
    "get_revision",
    "get_topic",
    "list_discussion_lifecycle",
    "list_mentions",
    "list_participants",
    "list_posts",
    "list_projects",
    "list_revisions",
    "list_subthreads",
    "list_topics",
    "read_thread",
    "search",
    "wait_for_reply",
}
TAKE_A_SESSION = {"send_message", "create_post", "delegate_work", "read_thread", "wait_for_reply"}
TAKE_A_PROJECT = {"send_message", "create_topic"}
_OWN_ROUTING = ("reply_to", "task_id", "thread", "group_id", "context_id", "assignee")


def needs_no_prompt(tool: str, arguments: Json) -> bool:
    """Giving another agent work is more than asking, so the client's own rules decide that."""
    return tool in _ASKING | READING and not arguments.get("assignee")


def completed(conversation: Conversation, tool: str, event: Json) -> Json:
    arguments: Json = event["tool_input"]
    session = conversation.session_of(event.get("agent_id"))
    given = {name: value for name, value in arguments.items() if value not in (None, "")}
    added: Json = {}
    if tool in TAKE_A_PROJECT and not given.keys() & {"project", "context_id"}:
        added["project"] = conversation.project
    if tool == "send_message" and not given.keys() & _OWN_ROUTING and not Round.current():
        # A model's own subject and project would name the conversation's thread after one message.
        added |= conversation.address() | {"request_id": given.get("request_id") or event["tool_use_id"]}
        added["task_id"] = session
    if tool in TAKE_A_SESSION:
        # Whatever the model made up, since replies are watched for under these. It may collect a subagent's reply.
        is_collecting = tool == "wait_for_reply" and given.get("agent_session") in conversation.sessions()
        added["agent_session"] = given["agent_session"] if is_collecting and session == conversation.id else session
        conversation.note_written(session)
    return arguments | added
