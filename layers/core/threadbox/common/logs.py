"""The structured logger. Pass details as keywords: appended keys would be shared between concurrent requests."""

from aws_lambda_powertools import Logger

logger = Logger(service="threadbox")
