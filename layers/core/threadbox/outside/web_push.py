"""Web Push: RFC 8030, encrypted by RFC 8291 and signed by RFC 8292."""

import base64
from functools import lru_cache
from urllib.parse import urlsplit

import http_ece
import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from threadbox.common import clock
from threadbox.model.subscriptions import PushAddress
from threadbox.outside import destination_rules, network, push_contact
from threadbox.store import parameters

KEPT_FOR_SECONDS = 7 * 86_400
"""How long a push service keeps a push for a device that is off."""


def encode(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def decode(encoded: str) -> bytes:
    return base64.urlsafe_b64decode(encoded + "==")


def public_key() -> str:
    return encode(_signing_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def is_public_key(raw: bytes) -> bool:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), raw)
    except ValueError:
        return False
    return len(raw) == 65


def send(address: PushAddress, payload: bytes, base_url: str, *, topic: str, urgent: bool) -> network.Reply:
    """A push with the same `topic` replaces one that the service has not delivered yet."""
    body = http_ece.encrypt(
        payload,
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=decode(address.p256dh),
        auth_secret=decode(address.auth),
    )
    parts, hour = urlsplit(address.endpoint), int(clock.now().timestamp() // 3600)
    origin = f"{parts.scheme}://{parts.netloc.lower().removesuffix(':443')}"
    headers = {
        "authorization": _authorization(public_key(), origin, push_contact.address(base_url), hour),
        "content-encoding": "aes128gcm",
        "content-type": "application/octet-stream",
        "ttl": str(KEPT_FOR_SECONDS),
        "urgency": "high" if urgent else "normal",
        "topic": topic,
    }
    return network.request("POST", address.endpoint, headers, body, hosts=destination_rules.PUSH_SERVICES)


def _signing_key() -> ec.EllipticCurvePrivateKey:
    # 255 bits are always below the curve's order.
    return ec.derive_private_key(int.from_bytes(parameters.key("push")) >> 1, ec.SECP256R1())


@lru_cache(maxsize=32)
def _authorization(key: str, origin: str, contact: str, hour: int) -> str:
    """Apple asks for a new token at most hourly."""
    token = jwt.encode({"aud": origin, "sub": contact, "exp": (hour + 12) * 3600}, _signing_key(), "ES256")
    return f"vapid t={token}, k={key}"
