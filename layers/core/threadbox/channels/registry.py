"""Every channel. A folder under providers/ is one, and is imported when it is first needed."""

import importlib
import pkgutil

from threadbox.channels import providers
from threadbox.channels.provider import Provider
from threadbox.outside import setups
from threadbox.store.transaction import Transaction

CHANNELS = tuple(module.name for module in pkgutil.iter_modules(providers.__path__))


def kind_of(channel: str) -> type[Provider]:
    kind: type[Provider] = importlib.import_module(f"{providers.__name__}.{channel}.provider").PROVIDER
    return kind


def configured(tx: Transaction, channel: str) -> Provider | None:
    is_set_up = channel in CHANNELS and setups.public_values(tx, channel) is not None
    return setups.load(tx, channel, kind_of(channel)) if is_set_up else None
