"""Settings as an admin gives them and sees them."""

from typing import Annotated, Any, TypeVar, cast

from pydantic import AfterValidator, BeforeValidator, Field, create_model

from threadbox.api.arguments import ONE_OR_LIST, Arguments, CommandArguments, Id
from threadbox.common import limits
from threadbox.common.errors import invalid
from threadbox.model.record import Value
from threadbox.outside import setups
from threadbox.outside.setups import Settings

S = TypeVar("S", bound=Settings)

SettingText = Annotated[
    str,
    Field(max_length=limits.LINK),
    BeforeValidator(lambda value: str(value) if type(value) is int else value),
    AfterValidator(str.strip),
]


class SetupArguments(CommandArguments):
    settings: Annotated[dict[Id, SettingText | None], Field(max_length=20)] = Field(
        description="One that is left out or blank keeps its value, unless it is named in clear."
    )
    clear: Annotated[list[Id], Field(max_length=20), ONE_OR_LIST] = []

    def payload(self) -> dict[str, Any]:
        return super().payload() | {"settings": setups.fingerprint(self.settings)}

    def applied_to(self, before: S | None, kind: type[S]) -> S:
        kept = before.model_dump(exclude_defaults=True, exclude=set(self.clear)) if before else {}
        given = {name: value for name, value in self.settings.items() if value}
        reader = create_model("Given", __base__=Arguments, settings=(kind, ...))
        after = cast("S", dict(reader.read({"settings": kept | given}, setting_labels(kind)))["settings"])
        moved = any(name.endswith("url") and value != getattr(before, name, value) for name, value in after)
        if moved and (missing := sorted(kind.secret_names() & kept.keys() - given.keys())):
            # Otherwise whoever can change an address could have a secret that they never saw sent to it.
            field = f"settings.{missing[0]}"
            raise invalid(field, "must be given again when an address changes.", label=setting_labels(kind)[field])
        return after


def setting_labels(kind: type[Settings]) -> dict[str, str]:
    """As the form in Settings has them."""
    return {f"settings.{each.name}": f"“{each.title.replace(' id', ' ID')}”" for each in setting_views(kind, None)}


class SettingView(Value):
    name: str
    title: str
    description: str | None
    required: bool
    secret: bool
    default: str | None
    value: str | None = Field(description="Never a secret's.")


def setting_views(kind: type[Settings], values: dict[str, str] | None) -> list[SettingView]:
    return [
        SettingView(
            name=name,
            title=field.title or name.replace("_", " ").capitalize(),
            description=field.description,
            required=field.is_required(),
            secret=name in kind.secret_names(),
            default=None if field.is_required() else field.default or None,
            value=(values or {}).get(name),
        )
        for name, field in kind.model_fields.items()
    ]
