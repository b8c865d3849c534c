"""The source of randomness for deals and codes."""

import itertools
import secrets
from functools import partial


class _Chance(secrets.SystemRandom):
    """The system's randomness, fetched in bulk: a deal makes over a hundred small draws."""

    _bytes = itertools.chain.from_iterable(iter(partial(secrets.token_bytes, 4096), b""))

    def getrandbits(self, k: int) -> int:
        return next(self._bytes) >> 8 - k if 0 <= k <= 8 else super().getrandbits(k)


CHANCE = _Chance()
