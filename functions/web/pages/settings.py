"""Settings."""

from collections import Counter
from functools import cache, partial
from typing import Annotated
from zoneinfo import available_timezones

import segno
from markupsafe import Markup
from pydantic import Field

from queries.accounts.list_agents import list_agents
from queries.accounts.list_apps import list_apps
from queries.accounts.list_people import list_people
from queries.accounts.list_tokens import list_tokens
from queries.admin.list_inspections import list_inspections
from queries.changes.list_worktrees import list_worktrees
from queries.channels.list_channels import list_channels
from queries.files.list_files import list_files
from queries.groups.list_participants import list_participants
from queries.notifications.list_devices import list_devices
from queries.notifications.list_subscriptions import list_subscriptions
from queries.preparation.get_model import get_model
from queries.work.list_workers import list_workers
from threadbox.access import permissions
from threadbox.accounts import name_rules
from threadbox.api.arguments import Arguments
from threadbox.api.http import Response
from threadbox.channels.outbound import app_links, escalation_rules
from threadbox.outside import push_contact
from web.pages.visit import Visit


@cache
def _time_zones() -> list[str]:
    return ["UTC", *sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))]


def page(visit: Visit) -> Response:
    frame, me, channels = visit.frame(), visit.call.caller.person, visit.every(list_channels)
    subscriptions = visit.every(list_subscriptions)
    return visit.render(
        "settings/settings.html",
        **frame,
        time_zones=_time_zones(),
        agents=sorted(visit.every(list_agents), key=lambda agent: agent.created_at),
        apps=sorted(visit.every(list_apps), key=lambda app: app.created_at),
        workers=visit.every(list_workers),
        worktrees=visit.every(list_worktrees),
        tokens=sorted(visit.every(list_tokens), key=lambda token: token.created_at),
        callbacks_of=Counter(each.token_id for each in subscriptions if not each.disabled),
        devices=visit.every(list_devices),
        is_only_here=not app_links.can_be_opened(visit.call.base_url),
        push_warning=push_contact.warning(visit.call.base_url),
        channels=channels,
        escalates_over=escalation_rules.channel_for(me, [each.channel for each in channels if each.configured]),
        name_for_others=name_rules.for_others,
        may_manage=partial(permissions.may_manage, visit.call.caller),
        model=visit.ask(get_model),
        subscriptions=subscriptions,
        people=visit.every(list_people),
        members={
            id: [each for each in visit.every(list_participants, group_id=id) if each.kind == "human"]
            for id in me.memberships
        },
        files=visit.ask(list_files, cursor=visit.text("files"), limit=20),
        files_cursor=visit.text("files"),
        inspections=visit.every(list_inspections),
    )


class _Shown(Arguments):
    link: Annotated[str, Field(min_length=1, max_length=500)]


def qr_code(visit: Visit) -> Response:
    """A POST, because the link is a secret and addresses get logged."""
    picture = segno.make(_Shown.read(visit.query).link, micro=False).svg_inline(omitsize=True, border=2, light="#fff")
    return visit.render("settings/qr_code.html", picture=Markup(picture))
