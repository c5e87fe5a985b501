"""Every hour: checks a slice of the projections against their sources, repairs it, and reports what it found."""

from typing import Any

from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit
from aws_lambda_powertools.utilities.typing import LambdaContext

from threadbox.background.reconcile_projections import reconcile_slice
from threadbox.common.logs import logger


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, int]:
    findings = reconcile_slice()
    # An entry that is behind may only have been waiting for the projector. One that is wrong never is.
    counted = {"Checked": findings.total(), "Drift": findings["wrong"] + findings["behind"], "Wrong": findings["wrong"]}
    metrics = EphemeralMetrics(namespace="Threadbox")
    # A metric is charged for each hour in which it has a value, so a clean run reports none.
    if counted["Drift"]:
        for name, value in counted.items():
            metrics.add_metric(name, MetricUnit.Count, value)
        metrics.flush_metrics()
    if counted["Wrong"]:
        logger.error("Repaired projections that were wrong", count=counted["Wrong"])
    return {name.lower(): value for name, value in counted.items()}
