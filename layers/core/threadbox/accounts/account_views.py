"""People, agents and tokens as callers see them."""

from datetime import datetime

from pydantic import Field

from threadbox.access import permissions
from threadbox.accounts import name_rules
from threadbox.model.accounts import (
    Agent,
    Caller,
    EscalationRule,
    Participant,
    Person,
    QuietHours,
    Role,
    Token,
    TokenKind,
)
from threadbox.model.record import Value


class GroupView(Value):
    id: str
    name: str
    role: Role


class ProfileView(Participant):
    admin: bool
    person: Participant = Field(description="Yourself, or for an agent its person.")
    groups: list[GroupView]
    time_zone: str | None
    default_agent_id: str | None
    quiet_hours: QuietHours | None = None
    escalation: EscalationRule | None = None
    device_time_zone: str | None = None
    locked: bool = Field(default=False, description="An admin has paused your pushes and callbacks.")
    machine: str | None = Field(default=None, description="Its name, if your credential is a machine's.")


class PersonView(Value):
    id: str
    name: str
    admin: bool
    locked: bool | None = Field(description="Like quota_bytes, shown to admins only.")
    quota_bytes: int | None
    joined: bool = Field(default=True, description="False from their invitation until they first sign in.")
    created_at: datetime


class AgentView(Value):
    id: str
    name: str
    group_ids: list[str] | None
    shared_group_ids: list[str]
    may_read_all: bool = Field(default=True, description="Otherwise it reaches only the threads that it takes part in.")
    may_start_work: bool = Field(default=True, description="Otherwise work that it gives waits for your Allow.")
    machine_id: str | None = Field(default=None, description="The token_id of the machine that made it.")
    created_at: datetime


class TokenView(Value):
    token_id: str
    kind: TokenKind
    label: str
    agent_id: str | None
    current: bool
    created_at: datetime
    expires_at: datetime | None


def profile_view(caller: Caller) -> ProfileView:
    groups = [
        GroupView(id=group_id, name=membership.group_name, role=membership.role)
        for group_id, membership in caller.person.memberships.items()
        if permissions.can_read(caller, group_id)
    ]
    admin = permissions.may_call(caller, "admins")
    return ProfileView(
        **dict(caller.participant),
        admin=admin,
        person=caller.person.participant,
        groups=groups,
        time_zone=caller.person.time_zone,
        device_time_zone=caller.person.device_time_zone,
        locked=caller.person.locked,
        machine=caller.token_label if caller.machine_id else None,
        quiet_hours=caller.person.quiet_hours,
        escalation=None if caller.agent or caller.machine_id else caller.person.escalation,
        default_agent_id=None if caller.agent else caller.person.default_agent_id,
    )


def person_view(caller: Caller, person: Person) -> PersonView:
    shown = permissions.may_call(caller, "admins")
    return PersonView(
        id=person.person_id,
        name=name_rules.as_seen_by(caller.person.person_id, person.participant).name,
        joined=not person.invited,
        admin=person.admin,
        locked=person.locked if shown else None,
        quota_bytes=person.quota_bytes if shown else None,
        created_at=person.created_at,
    )


def agent_view(agent: Agent, *, has_an_app: bool = False) -> AgentView:
    return AgentView(
        id=agent.agent_id,
        name=agent.name,
        group_ids=agent.group_ids,
        shared_group_ids=agent.shared_group_ids,
        may_read_all=permissions.is_granted(agent.may_read_all, to_an_app=has_an_app),
        may_start_work=permissions.is_granted(agent.may_start_work, to_an_app=has_an_app),
        machine_id=agent.machine_id,
        created_at=agent.created_at,
    )


def token_view(token: Token, current_token_id: str) -> TokenView:
    return TokenView(
        token_id=token.token_id,
        kind=token.kind,
        label=token.label,
        agent_id=token.agent_id,
        current=token.token_id == current_token_id,
        created_at=token.created_at,
        expires_at=token.expires_at,
    )
