"""The fleet's one private key for Web Push. Subscriptions are tied to it, so backups hold it."""

import secrets

from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import DAY, ms
from cubematch_server.store.formats import Kind

PUSH_KEY = Kind("push_key", bytes)

_NAME = "vapid"
_KEEP_MS = ms(100 * 365 * DAY)

_FRESH_MS = 60_000
"""An import, or a store that comes back empty, changes the key under a running node."""


class PushKey:
    def __init__(self, runtime: Runtime) -> None:
        self._records = runtime.records(PUSH_KEY, keep_ms=lambda _: _KEEP_MS)
        self._clock = runtime.clock
        self._secret = b""
        self._read_at = 0

    async def get(self) -> bytes:
        """The first node to need the key makes it."""
        if self._clock.now() - self._read_at > _FRESH_MS:
            # With its top bit clear, any such number is within the order of P-256.
            fresh = (1 + secrets.randbits(255)).to_bytes(32)
            stored = await self._records.get(_NAME)
            if stored is None:
                _, version = await self._records.swap(_NAME, None, fresh)
                stored = version.value if version else fresh
            self._secret, self._read_at = stored, self._clock.now()
        return self._secret
