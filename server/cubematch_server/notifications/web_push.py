"""Posting to a browser's push service (RFC 8030), encrypted (RFC 8291) and signed (RFC 8292).

Only this file needs the extra `cubematch[push]`, so it is imported only when that is turned on.
"""

import asyncio
import time
from base64 import urlsafe_b64encode
from functools import lru_cache
from http import HTTPStatus
from urllib.parse import urlsplit

import aiohttp
import structlog
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid
from pywebpush import WebPusher, WebPushException

from cubematch_server import metrics
from cubematch_server.notifications.push_services import PostResult
from cubematch_server.notifications.subscriber import Subscription
from cubematch_server.settings import DAY

log = structlog.get_logger()

_AT_ONCE = 16
"""To each service, so that a slow one holds up no other."""

_TIMEOUT_SECONDS = 10
_KEPT_SECONDS = 14 * DAY
"""For how long a service keeps a notification for a phone that is off."""

_SIGNATURE_SECONDS = DAY // 2


class WebPush:
    def __init__(self, contact: str) -> None:
        self._contact = contact
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, limit_per_host=_AT_ONCE),
            timeout=aiohttp.ClientTimeout(total=_TIMEOUT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        self._refused_with: set[tuple[str | None, int]] = set()

    async def close(self) -> None:
        await self._session.close()

    @staticmethod
    @lru_cache(maxsize=1)
    def public_key(secret: bytes) -> str:
        point = _vapid(secret).public_key.public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        return urlsafe_b64encode(point).decode().rstrip("=")

    @staticmethod
    def can_encrypt_for(subscription: Subscription) -> bool:
        try:
            _encrypted(subscription, b"{}")
        except (WebPushException, ValueError, IndexError):
            return False
        return True

    async def post(self, to: Subscription, message: bytes, topic: str, secret: bytes) -> PostResult:
        """A service keeps only the newest undelivered message of each `topic`."""
        service = urlsplit(to.endpoint)
        claims = {
            "aud": f"{service.scheme}://{service.netloc}",
            "sub": self._contact,
            "exp": int(time.time()) + _SIGNATURE_SECONDS,
        }
        headers, body = await asyncio.to_thread(
            lambda: (_vapid(secret).sign(claims), _encrypted(to, message))
        )
        headers |= {"Content-Encoding": "aes128gcm", "TTL": str(_KEPT_SECONDS), "Topic": topic}
        try:
            async with self._session.post(
                to.endpoint, data=body, headers=headers, allow_redirects=False
            ) as response:
                status = response.status
        except (aiohttp.ClientError, TimeoutError):
            status = HTTPStatus.SERVICE_UNAVAILABLE
        if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            metrics.NOTIFICATIONS.labels("gone").inc()
            return PostResult.GONE
        if status < HTTPStatus.MULTIPLE_CHOICES:
            metrics.NOTIFICATIONS.labels("sent").inc()
            return PostResult.DONE
        self._log_once(service.hostname, status)
        again = status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR
        metrics.NOTIFICATIONS.labels("failed" if again else "refused").inc()
        return PostResult.TRY_AGAIN if again else PostResult.DONE

    def _log_once(self, host: str | None, status: int) -> None:
        """Only the domain, since the rest of an endpoint is a secret that a client chose."""
        service = host and ".".join(host.split(".")[-2:])
        if (service, status) not in self._refused_with:
            self._refused_with.add((service, status))
            log.warning(
                "a push service did not take a notification", service=service, status=status
            )


@lru_cache(maxsize=1)
def _vapid(secret: bytes) -> Vapid:
    return Vapid.from_raw(urlsafe_b64encode(secret))


def _encrypted(to: Subscription, message: bytes) -> bytes:
    keys = {"p256dh": to.p256dh, "auth": to.auth}
    return bytes(WebPusher({"endpoint": to.endpoint, "keys": keys}).encode(message)["body"])
