import re
from dataclasses import replace
from typing import Annotated, Literal, Self
from zoneinfo import available_timezones

from pydantic import AfterValidator, Field, model_validator

from threadbox.access import permissions
from threadbox.accounts.account_views import ProfileView, profile_view
from threadbox.accounts.agents import own_agent
from threadbox.api.arguments import ONE_OR_LIST, Arguments, Id, Name, UpdateArguments
from threadbox.api.call import Call
from threadbox.api.http import http_handler
from threadbox.api.operation import command
from threadbox.api.results import Result
from threadbox.channels.channel_arguments import Channel
from threadbox.channels.outbound import escalation_reviews
from threadbox.common.errors import BadValue, invalid
from threadbox.deliveries import pauses
from threadbox.model.accounts import QuietHours


def _time_zone(given: str) -> str:
    spelled = given.strip().replace(" ", "_").casefold()
    if (zone := next((name for name in available_timezones() if name.casefold() == spelled), None)) is None:
        raise ValueError("must be a time zone's name, such as Europe/Berlin")
    return zone


def _time_of_day(given: str) -> str:
    if (match := re.fullmatch(r"([01]?[0-9]|2[0-4])(?:[:.]([0-5][0-9]))?(?::00)?", given.strip())) is None:
        raise ValueError("must be a time on the 24-hour clock, such as 22:30")
    return f"{int(match[1]) % 24:02d}:{match[2] or '00'}"


class QuietHoursArguments(Arguments):
    start: Annotated[Name, AfterValidator(_time_of_day)]
    end: Annotated[Name, AfterValidator(_time_of_day)]
    except_stopped: bool = Field(default=False, description="Let an agent through that cannot go on without you.")

    @model_validator(mode="after")
    def _has_a_length(self) -> Self:
        if self.start == self.end:
            raise BadValue(
                "cannot start and end at the same time. Change one, or turn them off",
                advice="To have none, name quiet_hours in clear.",
            )
        return self


class EscalationArguments(Arguments):
    after_minutes: Annotated[float, Field(ge=0, le=7 * 24 * 60)]
    channel: Channel | None = Field(default=None, description="Default: the first that you paired.")


class UpdateProfile(UpdateArguments):
    name: Name | None = None
    time_zone: Annotated[Name, AfterValidator(_time_zone)] | None = None
    device_time_zone: Annotated[Name, AfterValidator(_time_zone)] | None = Field(
        default=None, description="Stands in while you have no time_zone. The app keeps it current."
    )
    default_agent_id: Id | None = Field(default=None, description="The agent that is offered your new threads.")
    quiet_hours: QuietHoursArguments | None = Field(
        default=None, description="In time_zone, else device_time_zone, else UTC."
    )
    escalation: EscalationArguments | None = Field(default=None, description="Send unseen requests to your chat.")
    clear: Annotated[list[Literal["time_zone", "quiet_hours", "escalation", "default_agent_id"]], ONE_OR_LIST] = []


class ProfileUpdated(ProfileView, Result):
    pass


@command("/api/profile", for_machines=True)
def update_profile(call: Call, args: UpdateProfile) -> ProfileUpdated:
    """Change your own name, or as a person your time zone, quiet hours, escalation and default agent."""
    person = call.tx.expect(call.caller.person.key)
    agent = call.tx.expect(call.caller.agent.key) if call.caller.agent else None
    # A machine may fill an empty place for its first worker, and an agent may rename itself.
    for_a_machine = set() if person.default_agent_id else {"default_agent_id"}
    if args.payload().keys() - (for_a_machine if call.caller.machine_id else {"name"}):
        permissions.require_may_call(call.caller, "people")
    if args.default_agent_id:
        own_agent(call, args.default_agent_id, "default_agent_id")
    args.apply_to(person, "time_zone", "device_time_zone", "default_agent_id")
    if args.empties("quiet_hours") or args.quiet_hours:
        person.quiet_hours = QuietHours(**dict(args.quiet_hours)) if args.quiet_hours else None
    if args.empties("escalation"):
        person.escalation = None
    if rule := args.escalation:
        if rule.channel and rule.channel not in person.pairings:
            raise invalid("escalation.channel", "that channel is not paired. Pair it first.")
        escalation_reviews.set_rule(call.tx, person, rule.after_minutes, rule.channel)
    if (person.clock_zone, person.quiet_hours) != (call.caller.person.clock_zone, call.caller.person.quiet_hours):
        pauses.review(call.tx, person.person_id)
    args.apply_to(agent or person, "name")
    call.tx.put(agent or person)
    return ProfileUpdated(**dict(profile_view(replace(call.caller, person=person, agent=agent))))


handler = http_handler(update_profile)
