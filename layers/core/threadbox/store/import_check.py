"""Whether background work must wait."""

from threadbox.model.deployment import Deployment
from threadbox.store.transaction import Transaction, transact


def is_importing(tx: Transaction | None = None) -> bool:
    """Meanwhile the table holds parts of threads, which would look like damage."""
    deployment = tx.get(Deployment.at()) if tx else transact(lambda tx: tx.get(Deployment.at()))
    return deployment is not None and deployment.importing
