"""Rates and counts, kept in this node's memory, so that refusing costs the store nothing."""

import math
import time
from collections import Counter

from cubematch_protocol.errors import Code, Refused
from cubematch_server.settings import Settings

_HOUR = 3600
_MAX_ADDRESSES = 100_000

_THROTTLE_SECONDS = 60
_SHORT_BURST, _SHORT_EXCESS = 30, 10


class Rate:
    """`count` in every `seconds`, which may all be spent at once."""

    __slots__ = ("_cost", "_free_at", "_seconds")

    def __init__(self, count: float, seconds: float) -> None:
        self._cost = seconds / count
        self._seconds = seconds
        self._free_at = 0.0

    def wait_ms(self) -> int:
        """How long until one may be spent. 0 means now."""
        wait = self._free_at + self._cost - self._seconds - time.monotonic()
        return max(0, math.ceil(wait * 1000))

    def spend(self) -> int:
        """Spend one and give 0, or else give the wait."""
        if not self._cost:
            return 0
        now = time.monotonic()
        if (wait := self._free_at + self._cost - self._seconds - now) > 0:
            return math.ceil(wait * 1000)
        self._free_at = max(self._free_at, now) + self._cost
        return 0

    @property
    def rested(self) -> bool:
        return self._free_at <= time.monotonic()


class Rates:
    """A separate rate for each key, which is an address or a player."""

    def __init__(self, count: float, seconds: float = _HOUR) -> None:
        self._count = count
        self._seconds = seconds
        self._rates: dict[str, Rate] = {}

    def wait_ms(self, key: str) -> int:
        rate = self._rates.get(key)
        return rate.wait_ms() if rate else 0

    def spend(self, key: str) -> None:
        rates = self._rates
        rate = rates.pop(key, None) or Rate(self._count, self._seconds)
        # The least recently used rate is first. It can go once it has fully recovered.
        while rates and (len(rates) >= _MAX_ADDRESSES or next(iter(rates.values())).rested):
            del rates[next(iter(rates))]
        rates[key] = rate
        if wait := rate.spend():
            raise Refused(Code.RATE_LIMITED, retry_ms=wait)


class SocketCounts:
    """The open sockets of each address."""

    def __init__(self, most: float) -> None:
        self._most = most
        self._open: Counter[str] = Counter()

    def add(self, address: str) -> bool:
        """Count a socket, and say whether its address is within the limit."""
        self._open[address] += 1
        return self._open[address] <= self._most

    def remove(self, address: str) -> None:
        self._open[address] -= 1
        if not self._open[address]:
            del self._open[address]

    def is_crowded(self, address: str) -> bool:
        """Whether the address has so many sockets that idle ones should be closed."""
        return self._open[address] > self._most / 4


class Limits:
    def __init__(self, settings: Settings) -> None:
        self.guests = Rates(settings.guests_per_hour)
        self._rooms_by_address = Rates(settings.rooms_per_hour)
        self._rooms_by_player = Rates(settings.rooms_per_player_per_hour)
        self.parties = Rates(settings.parties_per_hour)
        self.wrong_codes = Rates(settings.wrong_codes_per_hour)
        self.wrong_cards = Rates(settings.wrong_cards_per_hour)
        self.reactions = Rates(3, 15)
        self.same_reactions = Rates(1, 2)
        """By player, room and picture. The same reaction within this time counts as a repeat."""
        self.websockets = SocketCounts(settings.connections_per_address)
        self.http_sockets = SocketCounts(settings.connections_per_address)
        """Counted apart, so that a school's browsers, with six each, take no player's place."""
        self.proxy_warnings = Rate(1, 60)
        self._frames = settings.requests_per_5_seconds
        self._flooded_at: dict[str, float] = {}

    def count_room(self, address: str, player: str) -> None:
        """A player has a rate too, so that one child can't use up the rooms of a whole school."""
        if wait := self._rooms_by_player.wait_ms(player):
            raise Refused(Code.RATE_LIMITED, retry_ms=wait)
        self._rooms_by_address.spend(address)
        self._rooms_by_player.spend(player)

    def frame_rates(self, *, throttled: bool) -> tuple[Rate, Rate]:
        """A new connection's two rates: of frames, and of excess frames before it is closed."""
        frames = self._frames
        if throttled and frames > _SHORT_BURST:
            seconds = 5 * _SHORT_BURST / frames
            return Rate(_SHORT_BURST, seconds), Rate(_SHORT_EXCESS, seconds)
        return Rate(frames, 5), Rate(2 * frames, 5)

    def flooded_lately(self, address: str) -> bool:
        """A flooder reconnects at once, so its address gets a slow start and a short burst for a
        while. The other players at that address can still play."""
        return time.monotonic() - self._flooded_at.get(address, -math.inf) < _THROTTLE_SECONDS

    def flooded(self, address: str) -> None:
        self._flooded_at.pop(address, None)
        self._flooded_at[address] = time.monotonic()
        if len(self._flooded_at) > _MAX_ADDRESSES:
            del self._flooded_at[next(iter(self._flooded_at))]
