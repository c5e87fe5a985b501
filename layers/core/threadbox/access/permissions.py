"""Who may do what. Every check of access is one of these."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, NamedTuple

from threadbox.common.errors import Refusal, invalid, not_found
from threadbox.model.accounts import Agent, Caller, Group, Token
from threadbox.model.activity import Post
from threadbox.model.files import File
from threadbox.model.head import Head
from threadbox.model.subscriptions import Subscription

Who = Literal["anyone", "agents", "people", "admins"]

HOME_NAME = "Home"
HOME = "home"
"""Stands for the caller's home where a group's id would."""
NO_POST = 10**9


class Scope(NamedTuple):
    id: str
    name: str
    writable: bool


def scopes(caller: Caller) -> dict[str, Scope]:
    """Every scope that the caller reaches."""
    if caller.has_departed or caller.machine_id:
        return {}
    person = caller.person
    reached = [Scope(person.person_id, HOME_NAME, writable=True)]
    reached += [Scope(id, part.group_name, part.role == "member") for id, part in person.memberships.items()]
    assigned = caller.agent.group_ids if caller.agent else None
    return {scope.id: scope for scope in reached if assigned is None or scope.id in assigned}


def can_read(caller: Caller, scope_id: str) -> bool:
    return scope_id in scopes(caller)


def can_write(caller: Caller, scope_id: str) -> bool:
    return can_read(caller, scope_id) and scopes(caller)[scope_id].writable


def may_read_all(caller: Caller) -> bool:
    """Otherwise it reaches only the threads that it takes part in."""
    return caller.agent is None or is_granted(caller.agent.may_read_all, to_an_app=caller.token_kind == "oauth")


def may_start_work(caller: Caller, assignee: Agent | None = None) -> bool:
    if (agent := caller.agent) is None:
        return True
    # A machine can start any program on itself already.
    is_beside_it = assignee and agent.machine_id and assignee.machine_id == agent.machine_id
    is_an_app = caller.token_kind == "oauth"
    return is_granted(agent.may_start_work, to_an_app=is_an_app) or bool(is_beside_it and not is_an_app)


def is_granted(choice: bool | None, *, to_an_app: bool) -> bool:
    return not to_an_app if choice is None else choice


def taking_part(head: Head) -> dict[str, int]:
    """The agents, each with the first post whose approvals and diffs it may see."""
    assignee, agents = head.work.assignee, dict(head.agents)
    if assignee:
        agents[assignee.id] = agents.get(assignee.id, NO_POST) if assignee.uninvited else 0
    if head.started_by and head.started_by.kind == "agent":
        agents[head.started_by.id] = 0
    return agents


def can_read_thread(caller: Caller, head: Head) -> bool:
    return can_read(caller, head.scope_id) and (may_read_all(caller) or caller.id in taking_part(head))


def may_use_context(caller: Caller, made_by: str | None) -> bool:
    """In a scope that it reaches. The chip on a thread of its own shows either way."""
    return may_read_all(caller) or caller.id == made_by


def may_bring_in(caller: Caller, head: Head) -> bool:
    """Nobody can give more of a thread than they have."""
    return caller.agent is None or taking_part(head).get(caller.id) == 0


def joins_by_posting(head: Head) -> bool:
    """Any agent can post, so that opens nothing where a worker or a terminal is at work."""
    return head.origin is None and head.work.assignee is None and not head.work.rounds


def can_read_private(caller: Caller, head: Head, post: Post | None = None) -> bool:
    """A post's approvals and diffs, in a thread that the caller can read. With no post, what is happening now."""
    if caller.agent is None or (post and caller.id in (post.author.id, *(post.for_agents if post.answers else []))):
        return True
    return taking_part(head).get(caller.id, NO_POST) <= (post.seq if post else head.posts)


def require_write(caller: Caller, scope_id: str) -> None:
    if not can_write(caller, scope_id):
        raise Refusal("forbidden", "You can only read in this group. Ask its owner to make you a member.")


def group(caller: Caller, group_id: str, field: str = "group_id") -> Scope:
    if group_id not in caller.person.memberships or not can_read(caller, group_id):
        raise not_found("group", field)
    return scopes(caller)[group_id]


def group_id_of(caller: Caller, scope_id: str) -> str | None:
    return scope_id if scope_id in caller.person.memberships else None


def scopes_to_read(caller: Caller, group_id: str | None) -> list[str]:
    return [_named(caller, group_id).id] if group_id else list(scopes(caller))


def _named(caller: Caller, group_id: str) -> Scope:
    home = scopes(caller).get(caller.person.person_id)
    return home if home and group_id == HOME else group(caller, group_id)


def scope_to_create_in(caller: Caller, group_id: str | None) -> Scope:
    reached = scopes(caller)
    if group_id:
        scope = _named(caller, group_id)
    elif caller.person.person_id in reached:
        scope = reached[caller.person.person_id]
    elif len(reached) == 1:
        [scope] = reached.values()
    elif reached:
        choices = ", ".join(f"{each.id} ({each.name})" for each in reached.values())
        raise invalid(
            "group_id", "this agent is in several groups, so it must choose one.", advice=f"They are: {choices}."
        )
    else:
        raise Refusal("forbidden", "This agent is restricted and has no group left. Ask its person to assign one.")
    require_write(caller, scope.id)
    return scope


def may_call(caller: Caller, who: Who) -> bool:
    if caller.machine_id:
        return False
    if caller.agent:
        return who in ("anyone", "agents")
    return who in ("anyone", "people") or (who == "admins" and caller.person.admin)


def require_may_call(caller: Caller, who: Who, *, for_machines: bool = False) -> None:
    if caller.machine_id and not for_machines:
        raise Refusal("forbidden", "A machine can only set up its own agents and workers. Do this in the app.")
    if not (caller.machine_id or may_call(caller, who)):
        advice = {"admins": "Ask an admin", "people": "Ask your person", "agents": "Use an agent's token"}[who]
        raise Refusal("forbidden", f"Only {who} can do this. {advice}.")


def manages_agent(caller: Caller, agent: Agent) -> bool:
    """Of the same person. A machine manages only those that it made."""
    return caller.machine_id in (None, agent.machine_id)


def manages_token(caller: Caller, token: Token, holder: Agent | None) -> bool:
    return manages_agent(caller, holder) if holder else caller.machine_id in (None, token.token_id)


def require_may_start_work(caller: Caller, field: str, assignee: Agent | None = None) -> None:
    if not may_start_work(caller, assignee):
        advice = "Send a new message with assignee, which asks your person."
        raise Refusal("forbidden", "This agent may not start or change work by itself.", field, advice=advice)


def may_direct(person_id: str, agent: Agent, scope_id: str) -> bool:
    """Whether a person and their agents may assign an agent, or queue its input."""
    return agent.person_id == person_id or scope_id in agent.shared_group_ids


def require_may_direct(caller: Caller, assignee: Caller, scope_id: str) -> None:
    if assignee.agent is None or not may_direct(caller.person.person_id, assignee.agent, scope_id):
        raise Refusal("forbidden", "That agent is somebody else's. Ask them to share it with this group.", "assignee")
    if not can_write(assignee, scope_id):
        raise Refusal("forbidden", "That agent can only read in this group. Choose another.", "assignee")


def is_assignee(caller: Caller, head: Head) -> bool:
    return head.work.assignee is not None and head.work.assignee.id == caller.id


def may_choose_options(caller: Caller, agents_person_id: str) -> bool:
    """Sharing an agent with a group lets others give it work, and never more rights."""
    return caller.id == agents_person_id


def require_may_choose_options(caller: Caller, agents_person_id: str) -> None:
    if not may_choose_options(caller, agents_person_id):
        raise Refusal("forbidden", "Only an agent's own person can choose its model, effort and mode.", "agent_options")


def require_may_withdraw(caller: Caller, post: Post) -> None:
    if caller.id != post.author.id:
        raise Refusal("forbidden", "Only its author can withdraw a message.", "post_id")


def require_may_ask_errands(caller: Caller, agents_person_id: str) -> None:
    if caller.id != agents_person_id:
        raise Refusal("forbidden", "These files are on somebody else's machine. Ask them to do it.")


def can_read_errand(caller: Caller, agent_id: str) -> bool:
    return caller.agent is None or caller.id == agent_id


def require_may_report_changes(caller: Caller, head: Head, last_reporter_id: str) -> None:
    if caller.id not in (last_reporter_id, head.work.assignee and head.work.rounds and head.work.assignee.id):
        raise Refusal("forbidden", "Only the agent that has worked in a thread can report its changes.", "thread_id")


def may_manage(caller: Caller, owner_id: str | None) -> bool:
    """Whether somebody who is in a group may change its members."""
    return caller.id == owner_id or caller.person.admin


def require_manages(caller: Caller, group: Group) -> None:
    if not may_manage(caller, group.owner_id):
        raise Refusal("forbidden", "Only the group's owner, or an admin who is in it, can change it.")


def require_owner(caller: Caller, head: Head) -> None:
    if caller.id != head.owner.id:
        raise Refusal("forbidden", "Only the person who owns a thread can settle it. Post your conclusion instead.")


def can_read_file(caller: Caller, file: File, attached_to: Iterable[tuple[Head, Post]]) -> bool:
    """Its uploader, whoever reaches its owner's home, and the readers of any scope where it has been attached.

    For a private file, or a caller that reaches only its own threads, the posts that it is attached to decide.
    """
    if caller.id == file.uploader_id:
        return True
    is_private = file.attachment.is_private(from_an_agent=file.uploader_id != file.person_id)
    if caller.agent is None or (may_read_all(caller) and not is_private):
        return any(can_read(caller, id) for id in [file.person_id, *file.scope_ids])
    return any(
        can_read_thread(caller, head) and (not is_private or can_read_private(caller, head, post))
        for head, post in attached_to
    )


def require_may_attach(caller: Caller, file: File, scope_id: str, field: str) -> None:
    if file.person_id != caller.person.person_id and scope_id not in file.scope_ids:
        raise Refusal("forbidden", "Only its owner can share a file further. Upload a copy.", field)


def require_owns_file(caller: Caller, file: File) -> None:
    if caller.id != file.person_id:
        raise Refusal("forbidden", "Only the person who owns a file can delete it.", "file_id")


def manages_subscription(caller: Caller, subscription: Subscription) -> bool:
    """Its subscriber, and an agent's person."""
    return caller.id in (subscription.subscriber_id, subscription.person_id)


def require_may_edit(caller: Caller, post: Post) -> None:
    if post.author.id != caller.id:
        raise Refusal("forbidden", "Only its author can edit a post. Reply to it instead.", "post_id")


def require_may_keep_asking(caller: Caller, post: Post) -> None:
    if caller.id != post.author.id:
        advice = "Use get_post to read it."
        raise Refusal("forbidden", "Only the agent that asked can keep asking.", "post_id", advice=advice)


def require_may_answer(caller: Caller, post: Post, field: str) -> None:
    if caller.id != post.person_id:
        raise Refusal("forbidden", "Only the person who was asked can answer. Write a plain reply instead.", field)


def require_may_close_question(caller: Caller, post: Post) -> None:
    if caller.id not in (post.author.id, post.person_id):
        raise Refusal("forbidden", "Only the agent that asked, or the person asked, can close this. Reply instead.")


def require_may_continue(caller: Caller, head: Head) -> None:
    if head.owner.id != caller.id:
        raise Refusal("forbidden", "That thread is somebody else's. Start a new one.", "thread_id")


def require_is_of_task(head: Head, origin: str) -> None:
    if head.origin != origin:
        words = "That task's thread was started for another task."
        raise Refusal("forbidden", words, "task_id", advice="Use a new task_id.")


def require_runs_round(caller: Caller, head: Head) -> None:
    if not is_assignee(caller, head):
        raise Refusal("forbidden", "That round is another agent's.", "round_id", advice="Use cancel_work to end it.")


def require_may_retry(caller: Caller, *, directs_its_agent: bool) -> None:
    require_may_start_work(caller, "thread_id")
    if not directs_its_agent:
        raise Refusal("forbidden", "You cannot give this thread's agent work. Assign another.", "thread_id")


def require_under_way(
    caller: Caller, what: Literal["inspection", "export"], admin_id: str, ends_at: datetime, now: datetime
) -> None:
    """Each lets only the admin who started it read other people's threads, and only for a while."""
    if admin_id != caller.id:
        raise not_found(what, f"{what}_id")
    if ends_at <= now:
        raise Refusal("forbidden", f"That {what} has ended. Start another.", f"{what}_id")
