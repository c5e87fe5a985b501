"""Makes every row and count again from the threads. Pause the projector first."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from threadbox.background.rebuild_projections import rebuild


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, int]:
    return {"threads": rebuild()}
