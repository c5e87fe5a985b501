"""Checking that a message comes from an SNS topic."""

import re
from base64 import b64decode
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, cast

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from threadbox.channels import provider_requests
from threadbox.channels.provider import Rejected
from threadbox.channels.webhook import MALFORMED, forged
from threadbox.outside import network

_SIGNED = ("Message", "MessageId", "Subject", "SubscribeURL", "Timestamp", "Token", "TopicArn", "Type")
_HASHES = {"1": hashes.SHA1(), "2": hashes.SHA256()}


def region_of(topic_arn: str) -> str:
    return topic_arn.split(":")[3]


def check_signature(message: Mapping[str, Any], topic_arn: str) -> None:
    # SNS signs for every topic of every account, so the signature alone proves nothing.
    if message.get("TopicArn") != topic_arn:
        raise forged("The message is from another topic.")
    signed = "".join(f"{name}\n{message[name]}\n" for name in _SIGNED if message.get(name) is not None)
    try:
        key = _public_key(message["SigningCertURL"], _host(topic_arn))
        signature, hashed_with = b64decode(message["Signature"]), _HASHES[message["SignatureVersion"]]
        key.verify(signature, signed.encode(), padding.PKCS1v15(), hashed_with)
    except (*MALFORMED, InvalidSignature, network.Barred, Rejected):
        raise forged("The signature is wrong.") from None


def confirm_subscription(message: Mapping[str, Any], topic_arn: str) -> None:
    provider_requests.download("SNS", message["SubscribeURL"], {}, [_host(topic_arn)])


def _host(topic_arn: str) -> str:
    """Exact, because a pattern such as sns.*.amazonaws.com also matches an S3 bucket named sns."""
    return f"sns.{region_of(topic_arn)}.amazonaws.com"


@lru_cache(maxsize=4)
def _public_key(url: str, host: str) -> rsa.RSAPublicKey:
    if not re.fullmatch(r"https?://[^/?]+/SimpleNotificationService-\w+\.pem", url):
        raise ValueError
    return cast(
        "rsa.RSAPublicKey",
        x509.load_pem_x509_certificate(provider_requests.download("SNS", url, {}, [host])).public_key(),
    )
