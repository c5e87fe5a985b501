import pytest

from tests.support.shapes import CHILD_OF, NOW, ROBIN, SAM, closed_by, head, question, reader, request
from threadbox.inbox.section_rules import RowInputs, has_row, place
from threadbox.threads.mentions.mention_records import Mention

MENTION = Mention(participant_id="robin", thread_id="t", scope_id="robin", seq=1, since=1, at=NOW)
REPLIED = head(ROBIN, posts=2, stake={"posted_seq": 2})
LOOKED = reader(looked_seq=1)

SECTIONS = {
    "a stopped question outranks the rest": (
        RowInputs(head(), reader(), requests=[request(question(holds_up=["x"])), request(question(stopped=True))]),
        "stopped",
    ),
    "a question that holds up work": (
        RowInputs(head(), reader(), requests=[request(question(holds_up=["x"]))]),
        "holding",
    ),
    "any other question, even after a look": (RowInputs(head(), LOOKED, requests=[request(question())]), "waiting"),
    "a request without questions": (RowInputs(head(), reader(), requests=[request()]), "waiting"),
    "an unseen mention outranks Sent": (RowInputs(REPLIED, reader(), mentions=[MENTION]), "new"),
    "marked unread": (RowInputs(head(), reader(looked_seq=1, marked_unread=True)), "new"),
    "a reply that the agent has not been handed": (RowInputs(REPLIED, reader(), agent_readers=[reader("ada")]), "sent"),
    "a reply that it has been handed": (
        RowInputs(REPLIED, reader(), agent_readers=[reader("ada", handed=2, handed_at=NOW)]),
        "quiet",
    ),
    "a plain message": (RowInputs(head(), reader()), "new"),
    "a plain message after a look": (RowInputs(head(), LOOKED), "quiet"),
    "a post after the look": (RowInputs(head(posts=2), LOOKED), "new"),
}
ROWS = {
    "their own thread": (RowInputs(head(), reader()), True),
    "somebody else's": (RowInputs(head(owner=SAM), reader()), False),
    "somebody else's that they posted in": (RowInputs(head(owner=SAM, stake={"posted_seq": 1}), reader()), True),
    "somebody else's that mentions them": (RowInputs(head(owner=SAM), reader(), mentioned=True), True),
    "one that they closed": (RowInputs(head(close=closed_by(ROBIN)), reader()), False),
    "one that another closed before they looked": (RowInputs(head(close=closed_by(SAM)), reader()), True),
    "one that another closed, once they look": (RowInputs(head(close=closed_by(SAM)), LOOKED), False),
    "an archived one": (RowInputs(head(archived=True), reader(), requests=[request()]), False),
    "a memory": (RowInputs(head(tags=["Memory"]), reader()), False),
    "a memory that asks": (RowInputs(head(tags=["memory"]), reader(), requests=[request()]), True),
    "a child": (RowInputs(head(parent=CHILD_OF), reader()), False),
    "a child that they posted in": (RowInputs(head(parent=CHILD_OF, stake={"posted_seq": 1}), reader()), True),
}


@pytest.mark.parametrize(("inputs", "section"), SECTIONS.values(), ids=SECTIONS)
def test_the_section_of(inputs, section):
    assert place(inputs) == section


@pytest.mark.parametrize(("inputs", "expected"), ROWS.values(), ids=ROWS)
def test_whether_there_is_a_row_for(inputs, expected):
    assert has_row(inputs) is expected
