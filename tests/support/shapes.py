"""Stored shapes with plain defaults, for testing the rules without a table."""

from datetime import UTC, datetime

from threadbox.model.accounts import Agent, Caller, Membership, Participant, Person
from threadbox.model.activity import Post
from threadbox.model.head import Close, Head, LastPost, Parent, Project, Stake
from threadbox.model.questions import Action, Ending, OpenRequest, Option, Question
from threadbox.model.work import Inputs, Round, Work
from threadbox.threads.read_state.reader_records import Reader

NOW = datetime(2030, 1, 7, 12, tzinfo=UTC)
ROBIN = Participant(id="robin", kind="human", name="Robin")
SAM = Participant(id="sam", kind="human", name="Sam")
ADA = Participant(id="ada", kind="agent", name="Ada")
ONE_INPUT = Inputs(first_seq=1, count=1, since=NOW)
QUEUED = Work(queued=ONE_INPUT)
RUNNING = Work(round=Round(inputs=ONE_INPUT, lease_seconds=60, lease_until=NOW), rounds=1)
CHILD_OF = Parent(thread_id="root", scope_id="robin", root_id="root", depth=1)


def head(last_by=ADA, posts=1, stake=None, **fields):
    last = LastPost(seq=posts, number=posts, at=NOW, author=last_by, preview="", for_agents=["ada"] * (last_by != ADA))
    plain = {"thread_id": "t", "scope_id": "robin", "owner": ROBIN, "title": "A thread", "created_at": NOW}
    plain |= {"project": Project(id="p", name="Home"), "last_post": last, "people": {"robin": Stake(**stake or {})}}
    return Head(**plain | fields)


def closed_by(who, version=0):
    return Close(request_id="r", version=version, by=who.id)


def post(author=ADA, **fields):
    plain = {"thread_id": "t", "seq": 1, "number": 1, "created_at": NOW, "person_id": "robin"}
    return Post(author=author, **plain | fields)


def question(*labels, key="q1", **fields):
    return Question(key=key, prompt="Which?", options=[Option(label=each) for each in labels], **fields)


def approval(command, *more):
    return question("Allow", "Deny", *more, action=Action(kind="command", tool="Bash", input={"command": command}))


def ended(state, key="q1"):
    return {key: Ending(state=state, number=2)}


def request(*questions):
    return OpenRequest(thread_id="t", person_id="robin", seq=1, since=NOW, questions=list(questions))


def reader(participant_id="robin", **fields):
    return Reader(thread_id="t", participant_id=participant_id, **fields)


def person(roles=None, **fields):
    memberships = {id: Membership(group_name=id.title(), role=role) for id, role in (roles or {}).items()}
    return Person(person_id="robin", name="Robin", created_at=NOW, memberships=memberships, **fields)


def agent_of(owner, group_ids=None):
    return Caller(owner, Agent(agent_id="ada", person_id="robin", name="Ada", created_at=NOW, group_ids=group_ids))
