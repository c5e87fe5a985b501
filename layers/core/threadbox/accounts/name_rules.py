"""What a person is called before they have given a name."""

from threadbox.model.accounts import Participant

UNNAMED = "You"
"""The first person's name until they change it. To anybody else it would mean the reader."""


def for_others(name: str) -> str:
    return "Admin" if name == UNNAMED else name


def as_seen_by(person_id: str, participant: Participant) -> Participant:
    if participant.kind != "human" or participant.id == person_id:
        return participant
    return participant.model_copy(update={"name": for_others(participant.name)})
