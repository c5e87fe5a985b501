"""The server's operations and their shapes. `scripts/docs` writes this file, with each operation that is used."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NotRequired, TypedDict

from threadbox_cli.server.request import Page, Request


class Action(TypedDict):
    kind: Literal["command", "edit", "plan", "fetch", "other"]
    tool: str
    input: dict[str, Any] | None
    cwd: str | None
    in_worktree: bool
    editable: bool
    line: int | None
    parts: int
    digest: str | None


class ActionArguments(TypedDict):
    kind: Literal["command", "edit", "plan", "fetch", "other"]
    tool: str
    input: dict[str, Any]
    cwd: NotRequired[str | None]
    in_worktree: NotRequired[bool]
    editable: NotRequired[bool]
    line: NotRequired[int | None]


class AgentCreated(TypedDict):
    replayed: bool
    note: str | None
    agent: AgentView
    token: str | None


class AgentOptions(TypedDict):
    model: str | None
    effort: str | None
    mode: str | None


class AgentOptionsArguments(TypedDict):
    model: NotRequired[str | None]
    effort: NotRequired[str | None]
    mode: NotRequired[str | None]


class AgentUpdated(TypedDict):
    replayed: bool
    agent: AgentView


class AgentView(TypedDict):
    id: str
    name: str
    group_ids: list[str] | None
    shared_group_ids: list[str]
    may_read_all: bool
    may_start_work: bool
    machine_id: str | None
    created_at: str


class Answer(TypedDict):
    post_id: str
    key: str
    prompt: str
    choices: list[str]
    text: str | None
    edited_input: dict[str, Any] | None


class AnswerArguments(TypedDict):
    post_id: str
    key: NotRequired[str | None]
    choices: NotRequired[Sequence[str]]
    text: NotRequired[str | None]
    edited_input: NotRequired[dict[str, Any] | None]


class ArchivedItem(TypedDict):
    kind: str
    rev: int
    data: dict[str, Any]


class AttachmentView(TypedDict):
    file_id: str
    name: str
    media_type: str
    size: int
    private: bool
    deleted: bool


class ChangesArguments(TypedDict):
    revision: str
    state: NotRequired[Literal["open", "landed", "discarded"]]
    branch: NotRequired[str | None]
    base: NotRequired[str | None]
    files: NotRequired[Sequence[FileChangeArguments]]
    file_count: NotRequired[int]
    added: NotRequired[int]
    removed: NotRequired[int]
    file_id: NotRequired[str | None]
    notes: NotRequired[Sequence[str]]
    can_undo: NotRequired[bool]
    can_redo: NotRequired[bool]
    check: NotRequired[CheckArguments | None]
    pull_request: NotRequired[PullRequestArguments | None]
    machine: NotRequired[str | None]


class ChannelView(TypedDict):
    channel: str
    name: str
    symbol: str
    configured: bool
    pairing: PairingView | None
    awaits_code: bool
    problem: str | None
    is_a_bot: bool
    manifest: str | None
    webhook_url: str
    settings: list[SettingView]


class CheckArguments(TypedDict):
    revision: str
    command: str
    passed: bool
    output: NotRequired[str]


class CloseOutcome(TypedDict):
    thread_id: str
    outcome: Literal["closed", "skipped"]
    reason: str | None
    receipt: CloseReceipt | None


class CloseReceipt(TypedDict):
    request_id: str
    version: int


class Comment(TypedDict):
    post_id: str
    key: str | None
    file_id: str | None
    path: str | None
    line: int | None
    end_line: int | None
    removed: bool
    quote: str
    text: str


class CommentArguments(TypedDict):
    post_id: str
    key: NotRequired[str | None]
    file_id: NotRequired[str | None]
    path: NotRequired[str | None]
    line: NotRequired[int | None]
    end_line: NotRequired[int | None]
    removed: NotRequired[bool]
    quote: NotRequired[str]
    text: str


class ContextView(TypedDict):
    context_id: str
    title: str
    link: str | None
    project: Project
    group_id: str | None


class ConversationArguments(TypedDict):
    id: str
    client: NotRequired[str | None]
    state: Literal["running", "stopped", "idle", "ended"]
    seconds: NotRequired[int]
    title: NotRequired[str]
    project: NotRequired[str | None]


class ConversationsReported(TypedDict):
    replayed: bool
    wanted: list[str]


class Counts(TypedDict):
    files: int
    added: int
    removed: int


class DeliveryView(TypedDict):
    channel: str
    name: str
    status: Literal["queued", "unconfirmed", "sent", "failed", "delivered", "read"]
    reason: str | None


class Discussion(TypedDict):
    thread: ThreadView
    conclusion: EventView | None
    requests: list[str]


class ErrandHeld(TypedDict):
    replayed: bool
    errand: ErrandView
    message: str | None
    path: str | None
    shown_file_id: str | None


class ErrandResult(TypedDict):
    replayed: bool
    errand: ErrandView


class ErrandView(TypedDict):
    errand_id: str
    kind: Literal["merge", "pull_request", "discard", "undo", "redo", "checks", "fetch_file"]
    status: Literal["queued", "running", "done", "failed"]
    reason: str | None
    revision: str
    can_cancel: bool
    cut_off: bool
    conflicts: list[str]
    file_id: str | None
    created_at: str


class EscalationArguments(TypedDict):
    after_minutes: float
    channel: NotRequired[Literal["imessage", "mail", "slack", "teams", "telegram", "whatsapp"] | None]


class EscalationRule(TypedDict):
    after_minutes: float
    channel: str | None
    since: str


class EventView(TypedDict):
    activity_id: str
    kind: Literal["closed", "restored", "settled", "reopened", "archived", "unarchived"] | Literal["tagged"]
    author: Participant
    conclusion: str | None
    reason: str | None
    added_tags: list[str]
    removed_tags: list[str]
    seen: bool
    created_at: str


class ExportFile(TypedDict):
    download_url: str | None


class ExportItemsRead(TypedDict):
    replayed: bool
    items: list[ItemRead]
    more: bool


class ExportStarted(TypedDict):
    replayed: bool
    note: str | None
    export_id: str
    format: int
    release: str
    first_person_id: str
    keys: dict[str, str] | None


class FileAwaited(TypedDict):
    replayed: bool
    upload_url: str | None
    upload_headers: dict[str, str]


class FileChangeArguments(TypedDict):
    path: str
    added: NotRequired[int]
    removed: NotRequired[int]
    version: NotRequired[str | None]
    before_file_id: NotRequired[str | None]
    after_file_id: NotRequired[str | None]


class Fingerprints(TypedDict):
    items: list[list[str]]
    next_cursor: str | None


class GroupView(TypedDict):
    id: str
    name: str
    role: Literal["member", "reader"]


class Import(TypedDict):
    archive_id: str
    items: int
    finished: bool


class ImportFinished(TypedDict):
    replayed: bool
    keys_not_taken: list[str]


class Inbox(TypedDict):
    sections: list[InboxSection]
    items: list[Row]
    count: int | None
    next_cursor: str | None
    sources: list[Source]


class InboxSection(TypedDict):
    items: list[Row]
    next_cursor: str | None
    key: Literal["stopped", "holding", "waiting", "sent", "new", "quiet"]
    title: str
    count: int


class InputTaken(TypedDict):
    replayed: bool
    taken: bool


class ItemKey(TypedDict):
    pk: str
    sk: str


class ItemRead(TypedDict):
    pk: str
    sk: str
    fingerprint: str | None
    archived: list[ArchivedItem]


class LargeInput(TypedDict):
    json_text: str
    next_offset: int | None


class LinkCreated(TypedDict):
    replayed: bool
    note: str | None
    link: str | None
    code: str | None


class Markdown(TypedDict):
    markdown: str
    next_cursor: str | None


class MentionArguments(TypedDict):
    id: str
    kind: NotRequired[Literal["human", "agent"] | None]


class Menu(TypedDict):
    models: NotRequired[Sequence[MenuModel]]
    modes: NotRequired[Sequence[MenuMode]]
    commands: NotRequired[Sequence[MenuCommand]]
    usual: NotRequired[OptionsInUse]
    can_steer: NotRequired[bool]


class MenuCommand(TypedDict):
    name: str
    detail: NotRequired[str]


class MenuMode(TypedDict):
    value: str
    label: str
    detail: NotRequired[str]
    asks: NotRequired[bool]


class MenuModel(TypedDict):
    value: str
    label: str
    efforts: NotRequired[Sequence[str]]


class MessageSent(TypedDict):
    replayed: bool
    thread_id: str
    post_id: str
    new_thread: bool
    thread_name: str | None
    project: Project
    agent_session: str | None
    questions: list[QuestionView]
    unread_reply: bool
    cursor: str
    url: str
    notification: Notification


class Notification(TypedDict):
    status: Literal["none", "queued", "paused", "accepted", "cancelled", "failed"]
    checked_at: str


class OfferedErrand(TypedDict):
    errand_id: str
    kind: Literal["merge", "pull_request", "discard", "undo", "redo", "checks", "fetch_file"]
    keeper: str


class OneFile(TypedDict):
    file_id: str
    name: str
    media_type: str
    size: int
    private: bool
    deleted: bool
    download_url: str | None
    text: str | None
    next_offset: int | None


class OnePost(TypedDict):
    post: PostView
    notification: Notification | None
    action_input: LargeInput | None


class Option(TypedDict):
    label: str
    detail: str | None


class OptionArguments(TypedDict):
    label: str
    detail: NotRequired[str | None]


class OptionsInUse(TypedDict):
    model: NotRequired[str | None]
    effort: NotRequired[str | None]
    mode: NotRequired[str | None]


class OutcomeView(TypedDict):
    failed: bool
    delegated: bool
    thread_id: str | None


class PairingView(TypedDict):
    label: str
    private_address: str | None
    since: str


class Participant(TypedDict):
    id: str
    kind: Literal["human", "agent", "system"]
    name: str


class ParticipantView(TypedDict):
    id: str
    kind: Literal["human", "agent", "system"]
    name: str
    person_id: str
    role: Literal["member", "reader"]
    assignable: bool
    owner: bool


class PersonInvited(TypedDict):
    replayed: bool
    note: str | None
    person: PersonView
    link: str | None
    code: str | None


class PersonView(TypedDict):
    id: str
    name: str
    admin: bool
    locked: bool | None
    quota_bytes: int | None
    joined: bool
    created_at: str


class PostCreated(TypedDict):
    replayed: bool
    post: PostView
    notification: Notification
    cursor: str


class PostResult(TypedDict):
    replayed: bool
    post: PostView
    notification: Notification


class PostView(TypedDict):
    post_id: str
    thread_id: str
    seq: int
    author: Participant
    body: str
    next_offset: int | None
    attachments: list[AttachmentView]
    mentions: list[Participant]
    questions: list[QuestionView]
    answers: list[Answer]
    comments: list[Comment]
    revises: str | None
    needs_human_input: bool
    addressed_to: str | None
    dismissed: bool
    context: ContextView | None
    outcome: OutcomeView | None
    cancelled_by: Participant | None
    current_revision_id: str
    activity_id: str
    seen: bool | None
    edited_at: str | None
    edited_after_claim: bool | None
    steer: bool
    input_state: Literal["waiting", "steering", "joined", "interrupted", "withdrawn"] | None
    via: Source | None
    forwarded: bool
    withheld: bool
    delivery: DeliveryView | None
    created_at: str
    url: str


class Posts(TypedDict):
    items: list[PostView]
    next_cursor: str | None
    previous_cursor: str | None


class ProfileUpdated(TypedDict):
    replayed: bool
    id: str
    kind: Literal["human", "agent", "system"]
    name: str
    admin: bool
    person: Participant
    groups: list[GroupView]
    time_zone: str | None
    default_agent_id: str | None
    quiet_hours: QuietHours | None
    escalation: EscalationRule | None
    device_time_zone: str | None
    locked: bool
    machine: str | None


class ProfileView(TypedDict):
    id: str
    kind: Literal["human", "agent", "system"]
    name: str
    admin: bool
    person: Participant
    groups: list[GroupView]
    time_zone: str | None
    default_agent_id: str | None
    quiet_hours: QuietHours | None
    escalation: EscalationRule | None
    device_time_zone: str | None
    locked: bool
    machine: str | None


class ProgressReported(TypedDict):
    replayed: bool
    thread_id: str


class Project(TypedDict):
    id: str
    name: str


class PullRequestArguments(TypedDict):
    url: NotRequired[str | None]
    branch: str
    state: Literal["pushed", "open", "merged", "closed"]
    checks: NotRequired[Literal["pending", "passed", "failed"] | None]
    is_current: NotRequired[bool]


class QuestionArguments(TypedDict):
    prompt: str
    key: NotRequired[str | None]
    action: NotRequired[ActionArguments | None]
    options: NotRequired[Sequence[str | OptionArguments]]
    multiple: NotRequired[bool]
    recommended: NotRequired[str | None]
    stopped: NotRequired[bool]
    holds_up: NotRequired[Sequence[str]]
    expires_at: NotRequired[str | None]
    default: NotRequired[str | Sequence[str] | None]
    lease_seconds: NotRequired[int | None]
    round_id: NotRequired[str | None]


class QuestionClosed(TypedDict):
    replayed: bool
    post_id: str
    keys: list[str]
    state: Literal["withdrawn", "dismissed"]


class QuestionView(TypedDict):
    key: str
    prompt: str
    options: list[Option]
    multiple: bool
    recommended: str | None
    stopped: bool
    holds_up: list[str]
    expires_at: str | None
    default: str | list[str] | None
    action: Action | None
    lease_seconds: int | None
    round_id: str | None
    starts_work_for: str | None
    post_id: str
    state: Literal["open"] | Literal["answered", "withdrawn", "dismissed", "expired"]
    chosen: list[str]
    edited: bool
    ended_at: str | None
    answered_from: str | None
    received: bool | None
    ended_because: str | None


class QuietHours(TypedDict):
    start: str
    end: str
    except_stopped: bool


class QuietHoursArguments(TypedDict):
    start: str
    end: str
    except_stopped: NotRequired[bool]


class Result(TypedDict):
    replayed: bool


class RoundNow(TypedDict):
    is_running: bool
    agent_options: AgentOptions
    mode_version: int
    steering: list[str]
    began_as: str | None


class RoundStep(TypedDict):
    number: int
    kind: Literal["words", "command", "edit", "read", "tool", "input"]
    title: str
    status: NotRequired[Literal["running", "done", "failed", "denied", "stopped"]]
    output: NotRequired[str]
    exit_code: NotRequired[int | None]
    approval: NotRequired[str | None]
    allowed: NotRequired[bool]


class RoundView(TypedDict):
    round_id: str
    thread: ThreadView
    inputs: list[PostView]
    from_others: list[str]
    parent_post: PostView | None
    lease_until: str
    cursor: str


class Row(TypedDict):
    thread_id: str
    title: str
    preview: str
    author: Participant | None
    project: Project
    group_id: str | None
    thread_name: str | None
    source: str
    section: Literal["stopped", "holding", "waiting", "sent", "new", "quiet"]
    unread: bool
    unseen: int
    mentioned: bool
    marked_unread: bool
    snoozed_until: str | None
    answered_not_sent: bool
    waiting_since: str | None
    stopped_work: Literal["failed", "cut_off", "no_worker"] | None
    to_review: Counts | None
    question: RowQuestion | None
    open_questions: int
    holds_up: int
    sent: Sent | None
    status: Literal["idle", "queued", "running", "cancelled", "closed"]
    running: bool
    last_post_at: str


class RowApproval(TypedDict):
    action: str | None
    options: list[str]


class RowQuestion(TypedDict):
    post_id: str
    key: str
    prompt: str
    options: list[str]
    recommended: str | None
    approval: RowApproval | None
    has_draft: bool


class Sent(TypedDict):
    at: str
    checked_at: str | None
    awaits: list[str]


class SettingView(TypedDict):
    name: str
    title: str
    description: str | None
    required: bool
    secret: bool
    default: str | None
    value: str | None


class SocketAddress(TypedDict):
    replayed: bool
    url: str


class Source(TypedDict):
    key: str
    name: str
    symbol: str


class StepArguments(TypedDict):
    text: str
    status: NotRequired[Literal["pending", "in_progress", "completed"]]


class StillAsking(TypedDict):
    replayed: bool
    questions: list[QuestionView]
    answers: list[Answer]
    closed: bool
    unread_reply: bool


class ThreadRead(TypedDict):
    thread: ThreadView | None
    items: list[PostView] | list[Row]
    next_cursor: str | None
    cursor: str | None


class ThreadResult(TypedDict):
    replayed: bool
    thread: ThreadView


class ThreadView(TypedDict):
    thread_id: str
    title: str
    description: str | None
    summary: str | None
    category: str | None
    tags: list[str]
    project: Project
    group_id: str | None
    thread_name: str | None
    source: str
    owner: Participant
    started_by: Participant | None
    context: ContextView | None
    parent_id: str | None
    parent_post_id: str | None
    parent_revision_id: str | None
    relation: Literal["root", "subthread", "delegated"]
    assignee: Participant | None
    status: Literal["idle", "queued", "running", "cancelled", "closed"]
    round_id: str | None
    waits_for_person: bool
    can_retry: bool
    base_branch: str | None
    agent_options: AgentOptions | None
    active_child: bool
    has_delegated: bool
    activity_id: str
    settled: bool
    archived: bool
    version: int
    lifecycle_version: int
    close_receipt: CloseReceipt | None
    post_count: int
    created_at: str
    last_post_at: str
    url: str


class ThreadsClosed(TypedDict):
    replayed: bool
    request_id: str
    results: list[CloseOutcome]


class TokenCreated(TypedDict):
    replayed: bool
    note: str | None
    token_id: str
    token: str | None


class TokenView(TypedDict):
    token_id: str
    kind: Literal["api", "oauth", "browser", "link", "machine"]
    label: str
    agent_id: str | None
    current: bool
    created_at: str
    expires_at: str | None


class TopicCreated(TypedDict):
    replayed: bool
    post: PostView | None
    notification: Notification
    thread: ThreadView
    cursor: str


class UploadCreated(TypedDict):
    replayed: bool
    file_id: str
    size: int
    upload_url: str | None
    upload_headers: dict[str, str] | None


class Usage(TypedDict):
    input_tokens: NotRequired[int | None]
    output_tokens: NotRequired[int | None]
    cost_usd: NotRequired[float | None]
    context_tokens: NotRequired[int | None]
    context_size: NotRequired[int | None]


class UsageLimit(TypedDict):
    name: str
    used_percent: int
    resets_at: NotRequired[str | None]


class Waited(TypedDict):
    status: Literal["replied", "dismissed", "expired", "delegated_done", "closed", "waiting"]
    thread_id: str | None
    reply: PostView | None
    from_own_person: bool | None
    question: QuestionView | None
    post_id: str | None
    outcome: OutcomeView | None
    unread: bool | None
    look_again_in: float | None
    cursor: str


class WorkClaimed(TypedDict):
    replayed: bool
    round: RoundView | None


class WorkDelegated(TypedDict):
    replayed: bool
    thread: ThreadView
    cursor: str


class WorkExtended(TypedDict):
    replayed: bool
    round_id: str
    lease_until: str | None


class WorkFinished(TypedDict):
    replayed: bool
    post: PostView
    notification: Notification
    thread: ThreadView


class WorkView(TypedDict):
    thread_id: str
    since: str
    project: Project | None
    delegated_from: str | None
    errand: OfferedErrand | None


class WorkerAnnounced(TypedDict):
    replayed: bool
    project_ids: list[str]


class WorkerView(TypedDict):
    worker_id: str
    agent: Participant
    machine: str
    projects: list[Project]
    branches: dict[str, list[str]]
    online_until: str


class WorktreeArguments(TypedDict):
    thread_id: str
    path: str
    size: int
    holds: NotRequired[Sequence[str]]


def announce_worker(
    *,
    request_id: str | None = None,
    worker: str,
    machine: str | None = None,
    projects: Sequence[str] | None = None,
    online_seconds: int | None = None,
    held_up: dict[str, str] | None = None,
    branches: dict[str, Sequence[str]] | None = None,
    client: str | None = None,
    usage_limits: Sequence[UsageLimit] | None = None,
    menus: dict[str, Menu] | None = None,
) -> Request[WorkerAnnounced]:
    return Request("POST", "/api/workers", locals())


def claim_work(
    *,
    request_id: str | None = None,
    timeout_seconds: float | None = None,
    lease_seconds: int | None = None,
    thread_id: str | None = None,
) -> Request[WorkClaimed]:
    return Request("POST", "/api/work/claim", locals())


def close_question(
    *, post_id: str, request_id: str | None = None, key: str | None = None, reason: str | None = None
) -> Request[QuestionClosed]:
    return Request("POST", "/api/posts/{post_id}/close-question", locals())


def close_threads(
    *, request_id: str | None = None, thread_ids: Sequence[str], undo_seconds: int | None = None
) -> Request[ThreadsClosed]:
    return Request("POST", "/api/threads/close", locals())


def create_agent(
    *, request_id: str | None = None, name: str, group_ids: Sequence[str] | None = None
) -> Request[AgentCreated]:
    return Request("POST", "/api/agents", locals())


def create_post(
    *,
    thread_id: str,
    request_id: str | None = None,
    body: str | None = None,
    questions: Sequence[QuestionArguments] | None = None,
    needs_human_input: bool | None = None,
    mentions: Sequence[MentionArguments] | None = None,
    attachment_ids: Sequence[str] | None = None,
    answers: Sequence[AnswerArguments] | None = None,
    comments: Sequence[CommentArguments] | None = None,
    interrupt: bool | None = None,
    steer: bool | None = None,
    context_id: str | None = None,
    assignee: str | None = None,
    agent_session: str | None = None,
    keep_draft: bool | None = None,
    draft_version: int | None = None,
    keep_unseen: bool | None = None,
) -> Request[PostCreated]:
    return Request("POST", "/api/threads/{thread_id}/posts", locals())


def create_sign_in_link(*, request_id: str | None = None, person_id: str | None = None) -> Request[LinkCreated]:
    return Request("POST", "/api/sign-in-links", locals())


def create_subthread(
    *, request_id: str | None = None, parent_post_id: str, title: str, body: str | None = None
) -> Request[ThreadResult]:
    return Request("POST", "/api/subthreads", locals())


def create_token(
    *, request_id: str | None = None, agent_id: str | None = None, label: str | None = None
) -> Request[TokenCreated]:
    return Request("POST", "/api/tokens", locals())


def create_topic(
    *,
    request_id: str | None = None,
    body: str | None = None,
    questions: Sequence[QuestionArguments] | None = None,
    needs_human_input: bool | None = None,
    mentions: Sequence[MentionArguments] | None = None,
    attachment_ids: Sequence[str] | None = None,
    title: str | None = None,
    description: str | None = None,
    category: str | None = None,
    tags: Sequence[str] | None = None,
    project: str | None = None,
    context_id: str | None = None,
    group_id: str | None = None,
    assignee: str | None = None,
    base_branch: str | None = None,
    agent_options: AgentOptionsArguments | None = None,
) -> Request[TopicCreated]:
    return Request("POST", "/api/topics", locals())


def create_upload(
    *,
    request_id: str | None = None,
    name: str,
    media_type: str | None = None,
    size: int | None = None,
    text: str | None = None,
    base64: str | None = None,
    private: bool | None = None,
) -> Request[UploadCreated]:
    return Request("POST", "/api/files", locals())


def delegate_work(
    *,
    thread_id: str,
    request_id: str | None = None,
    assignee: str,
    body: str,
    title: str | None = None,
    group_id: str | None = None,
    agent_session: str | None = None,
) -> Request[WorkDelegated]:
    return Request("POST", "/api/threads/{thread_id}/delegate", locals())


def edit_post(
    *,
    post_id: str,
    request_id: str | None = None,
    expected_revision_id: str,
    body: str,
    attachment_ids: Sequence[str] | None = None,
    mentions: Sequence[MentionArguments] | None = None,
    needs_human_input: bool | None = None,
) -> Request[PostResult]:
    return Request("POST", "/api/posts/{post_id}", locals())


def extend_work(
    *, round_id: str, request_id: str | None = None, lease_seconds: int | None = None, give_back: bool | None = None
) -> Request[WorkExtended]:
    return Request("POST", "/api/work/{round_id}/extend", locals())


def finish_errand(
    *,
    errand_id: str,
    request_id: str | None = None,
    failed: bool | None = None,
    body: str | None = None,
    reason: str | None = None,
    conflicts: Sequence[str] | None = None,
    file_id: str | None = None,
) -> Request[ErrandResult]:
    return Request("POST", "/api/errands/{errand_id}/finish", locals())


def finish_import(
    *,
    archive_id: str,
    request_id: str | None = None,
    items: int,
    first_person_id: str,
    keys: dict[str, str] | None = None,
) -> Request[ImportFinished]:
    return Request("POST", "/api/imports/{archive_id}/finish", locals())


def finish_work(
    *,
    round_id: str,
    request_id: str | None = None,
    body: str | None = None,
    questions: Sequence[QuestionArguments] | None = None,
    needs_human_input: bool | None = None,
    mentions: Sequence[MentionArguments] | None = None,
    attachment_ids: Sequence[str] | None = None,
    summary: str | None = None,
    failed: bool | None = None,
    resets_at: str | None = None,
) -> Request[WorkFinished]:
    return Request("POST", "/api/work/{round_id}/finish", locals())


def get_discussion(*, thread_id: str) -> Request[Discussion]:
    return Request("GET", "/api/threads/{thread_id}", locals())


def get_export_file(*, export_id: str, file_id: str) -> Request[ExportFile]:
    return Request("GET", "/api/exports/{export_id}/files/{file_id}", locals())


def get_file(*, file_id: str, offset: int | None = None, with_text: bool | None = None) -> Request[OneFile]:
    return Request("GET", "/api/files/{file_id}", locals())


def get_import(*, archive_id: str, format: int, release: str) -> Request[Import]:
    return Request("GET", "/api/imports/{archive_id}", locals())


def get_markdown(*, thread_id: str, cursor: str | None = None) -> Request[Markdown]:
    return Request("GET", "/api/threads/{thread_id}/markdown", locals())


def get_post(*, post_id: str, offset: int | None = None, action_of: str | None = None) -> Request[OnePost]:
    return Request("GET", "/api/posts/{post_id}", locals())


def get_profile() -> Request[ProfileView]:
    return Request("GET", "/api/profile", locals())


def get_round(*, round_id: str, with_origin: bool | None = None) -> Request[RoundNow]:
    return Request("GET", "/api/work/{round_id}", locals())


def hold_errand(
    *, errand_id: str, request_id: str | None = None, lease_seconds: int | None = None, commit: bool | None = None
) -> Request[ErrandHeld]:
    return Request("POST", "/api/errands/{errand_id}/hold", locals())


def import_file(*, archive_id: str, file_id: str, request_id: str | None = None) -> Request[FileAwaited]:
    return Request("POST", "/api/imports/{archive_id}/files/{file_id}", locals())


def import_items(
    *, archive_id: str, request_id: str | None = None, position: int, items: Sequence[ArchivedItem]
) -> Request[Result]:
    return Request("POST", "/api/imports/{archive_id}/items", locals())


def invite_person(*, request_id: str | None = None, name: str) -> Request[PersonInvited]:
    return Request("POST", "/api/people", locals())


def keep_asking(*, post_id: str, request_id: str | None = None, peek: bool | None = None) -> Request[StillAsking]:
    return Request("POST", "/api/posts/{post_id}/keep-asking", locals())


def list_agents(*, cursor: str | None = None, limit: int | None = None) -> Request[Page[AgentView]]:
    return Request("GET", "/api/agents", locals())


def list_channels(*, cursor: str | None = None, limit: int | None = None) -> Request[Page[ChannelView]]:
    return Request("GET", "/api/channels", locals())


def list_export_fingerprints(*, export_id: str, cursor: str | None = None) -> Request[Fingerprints]:
    return Request("GET", "/api/exports/{export_id}/fingerprints", locals())


def list_inbox(
    *,
    cursor: str | None = None,
    limit: int | None = None,
    project: str | None = None,
    sources: Sequence[str] | None = None,
    running: bool | None = None,
    query: str | None = None,
    order: Literal["sections", "newest", "oldest"] | None = None,
    section: Literal["stopped", "holding", "waiting", "sent", "new", "quiet"] | None = None,
) -> Request[Inbox]:
    return Request("GET", "/api/inbox/threads", locals())


def list_participants(
    *, cursor: str | None = None, limit: int | None = None, group_id: str | None = None
) -> Request[Page[ParticipantView]]:
    return Request("GET", "/api/participants", locals())


def list_posts(
    *,
    cursor: str | None = None,
    limit: int | None = None,
    thread_id: str,
    order: Literal["oldest", "newest"] | None = None,
    from_: str | None = None,
    through: str | None = None,
    around: str | None = None,
) -> Request[Posts]:
    return Request("GET", "/api/threads/{thread_id}/posts", locals())


def list_tokens(*, cursor: str | None = None, limit: int | None = None) -> Request[Page[TokenView]]:
    return Request("GET", "/api/tokens", locals())


def list_work(*, cursor: str | None = None, limit: int | None = None) -> Request[Page[WorkView]]:
    return Request("GET", "/api/work", locals())


def list_workers(*, cursor: str | None = None, limit: int | None = None) -> Request[Page[WorkerView]]:
    return Request("GET", "/api/workers", locals())


def mark_seen(*, thread_id: str, request_id: str | None = None, activity_ids: Sequence[str]) -> Request[Result]:
    return Request("POST", "/api/threads/{thread_id}/seen", locals())


def open_socket(
    *,
    request_id: str | None = None,
    thread_ids: Sequence[str] | None = None,
    agent_sessions: Sequence[str] | None = None,
    work: bool | None = None,
) -> Request[SocketAddress]:
    return Request("POST", "/api/sockets", locals())


def pause_for_export(*, export_id: str, request_id: str | None = None, seconds: int) -> Request[Result]:
    return Request("POST", "/api/exports/{export_id}/pause", locals())


def project_import(*, archive_id: str, request_id: str | None = None, thread_ids: Sequence[str]) -> Request[Result]:
    return Request("POST", "/api/imports/{archive_id}/project", locals())


def read_export_items(
    *, export_id: str, request_id: str | None = None, keys: Sequence[ItemKey]
) -> Request[ExportItemsRead]:
    return Request("POST", "/api/exports/{export_id}/read", locals())


def read_thread(
    *,
    cursor: str | None = None,
    limit: int | None = None,
    thread_id: str | None = None,
    agent_session: str | None = None,
    post_id: str | None = None,
    offset: int | None = None,
) -> Request[ThreadRead]:
    return Request("GET", "/api/messages", locals())


def remove_person(*, person_id: str, request_id: str | None = None) -> Request[Result]:
    return Request("POST", "/api/people/{person_id}/remove", locals())


def report_changes(
    *, thread_id: str, request_id: str | None = None, keeper: str, changes: ChangesArguments
) -> Request[Result]:
    return Request("POST", "/api/threads/{thread_id}/changes", locals())


def report_conversations(
    *,
    request_id: str | None = None,
    reporter: str,
    machine: str,
    conversations: Sequence[ConversationArguments] | None = None,
    online_seconds: int | None = None,
    opened: Sequence[str] | None = None,
) -> Request[ConversationsReported]:
    return Request("POST", "/api/conversations", locals())


def report_progress(
    *,
    round_id: str,
    request_id: str | None = None,
    doing: str | None = None,
    checklist: Sequence[StepArguments] | None = None,
    open_with: str | None = None,
    machine: str | None = None,
    steps: Sequence[RoundStep] | None = None,
    allowed: int | None = None,
    seconds: int | None = None,
    usage: Usage | None = None,
    in_use: OptionsInUse | None = None,
    mode_version: int | None = None,
) -> Request[ProgressReported]:
    return Request("POST", "/api/work/{round_id}/progress", locals())


def report_worktrees(
    *, request_id: str | None = None, machine: str, worktrees: Sequence[WorktreeArguments] | None = None
) -> Request[Result]:
    return Request("POST", "/api/worktrees", locals())


def revoke_agent(*, agent_id: str, request_id: str | None = None) -> Request[Result]:
    return Request("POST", "/api/agents/{agent_id}/revoke", locals())


def revoke_token(*, token_id: str, request_id: str | None = None) -> Request[Result]:
    return Request("POST", "/api/tokens/{token_id}/revoke", locals())


def send_message(
    *,
    request_id: str | None = None,
    body: str | None = None,
    questions: Sequence[QuestionArguments] | None = None,
    needs_human_input: bool | None = None,
    mentions: Sequence[MentionArguments] | None = None,
    attachment_ids: Sequence[str] | None = None,
    subject: str | None = None,
    project: str | None = None,
    reply_to: str | None = None,
    task_id: str | None = None,
    client: str | None = None,
    thread: str | None = None,
    agent_session: str | None = None,
    group_id: str | None = None,
    context_id: str | None = None,
    assignee: str | None = None,
    outcome: Literal["finished", "failed"] | None = None,
) -> Request[MessageSent]:
    return Request("POST", "/api/messages", locals())


def settle_discussion(
    *, thread_id: str, request_id: str | None = None, conclusion: str, expected_lifecycle_version: int | None = None
) -> Request[ThreadResult]:
    return Request("POST", "/api/threads/{thread_id}/settle", locals())


def start_export(*, request_id: str | None = None) -> Request[ExportStarted]:
    return Request("POST", "/api/exports", locals())


def take_input(*, round_id: str, request_id: str | None = None, post_id: str) -> Request[InputTaken]:
    return Request("POST", "/api/work/{round_id}/take", locals())


def update_agent(
    *,
    agent_id: str,
    request_id: str | None = None,
    clear: Sequence[Literal["group_ids", "shared_group_ids"]] | None = None,
    name: str | None = None,
    group_ids: Sequence[str] | None = None,
    shared_group_ids: Sequence[str] | None = None,
    may_read_all: bool | None = None,
    may_start_work: bool | None = None,
) -> Request[AgentUpdated]:
    return Request("POST", "/api/agents/{agent_id}", locals())


def update_profile(
    *,
    request_id: str | None = None,
    clear: Sequence[Literal["time_zone", "quiet_hours", "escalation", "default_agent_id"]] | None = None,
    name: str | None = None,
    time_zone: str | None = None,
    device_time_zone: str | None = None,
    default_agent_id: str | None = None,
    quiet_hours: QuietHoursArguments | None = None,
    escalation: EscalationArguments | None = None,
) -> Request[ProfileUpdated]:
    return Request("POST", "/api/profile", locals())


def wait_for_reply(
    *,
    thread_id: str | None = None,
    agent_session: str | None = None,
    cursor: str | None = None,
    timeout_seconds: float | None = None,
    peek: bool | None = None,
) -> Request[Waited]:
    return Request("GET", "/api/replies", locals())
