"""The limits and lifetimes that an operator can set, each by its `CUBEMATCH_…` variable."""

import difflib
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from typing import Any, Self

from cubematch_protocol.errors import CubematchError

DAY = 24 * 60 * 60

_PREFIX = "CUBEMATCH_"
_MOST = 10**9


class OperatorError(CubematchError):
    """A problem that the operator can fix. The command prints the message, and exits."""

    exit_status = 1


class UsageError(OperatorError):
    """A mistake in the command line, with the exit status that Typer gives its own."""

    exit_status = 2


def _internal(default: float) -> Any:
    """A setting for tests to shorten. Its variable is private."""
    return field(default=default, metadata={"prefix": f"{_PREFIX}INTERNAL_"})


@dataclass(frozen=True)
class Settings:
    """Each number has a variable. The last three settings come from flags."""

    connections_per_node: float = 19_000
    connections_per_address: float = 1_000
    requests_per_5_seconds: float = 200
    lookups_per_10_seconds: float = 30
    cost_per_address: float = 8_000
    cost_per_player: float = 1_000
    guests_per_hour: float = 2_000
    rooms_per_hour: float = 5_000
    rooms_per_player_per_hour: float = 1_000
    wrong_codes_per_hour: float = 300
    wrong_cards_per_hour: float = 30
    rooms_per_player: float = 100
    name_length: float = 32
    history_games: float = field(default=200, metadata={"most": 2_000})
    """Every request that reads a player reads their history too, so it can't be very long."""
    players_per_party: float = field(default=200, metadata={"most": 250})
    parties_per_host: float = 5
    parties_per_hour: float = 30
    live_parties: float = 2_500

    store_timeout_seconds: float = 3
    idle_room_seconds: float = 3 * DAY
    finished_room_seconds: float = DAY
    unused_guest_seconds: float = 7 * DAY
    idle_player_seconds: float = 365 * DAY
    history_seconds: float = 90 * DAY

    hello_seconds: float = _internal(10)
    keepalive_seconds: float = _internal(10)
    lease_seconds: float = _internal(4)
    call_seconds: float = _internal(10)
    pause_seconds: float = _internal(5)
    idle_game_seconds: float = _internal(30 * DAY)
    """In place of `idle_room_seconds` between two people, unless the operator has set that."""
    challenge_seconds: float = _internal(7 * DAY)
    bot_challenge_seconds: float = _internal(30)
    house_wait_seconds: float = _internal(2)
    day_seconds: float = _internal(DAY)
    uptime_seconds: float = _internal(60)
    transfer_seconds: float = _internal(5 * 60)
    notice_seconds: float = _internal(3)
    minute_seconds: float = _internal(60)
    party_rest_seconds: float = _internal(13)
    party_grace_seconds: float = _internal(30)
    party_check_seconds: float = _internal(10)
    bot_pause_seconds: float = _internal(0.5)
    push_stand_in_port: float = _internal(0)
    send_buffer_bytes: float = _internal(256 * 1024)

    public_names: bool = False
    """Whether strangers see chosen names."""

    push_contact: str | None = None
    """The operator's address for push services. Without one, no notifications are sent."""

    contact: str | None = None
    """A `mailto:` or `https:` link to the operator, for the page."""

    @classmethod
    def variables(cls) -> dict[str, str]:
        """The variable of each setting that has one."""
        return {
            one.name: one.metadata.get("prefix", _PREFIX) + one.name.upper()
            for one in fields(cls)
            if one.type is float
        }

    @classmethod
    def read(cls, environment: Mapping[str, str]) -> Self:
        most = {one.name: one.metadata.get("most", _MOST) for one in fields(cls)}
        given: dict[str, Any] = {
            name: _number(variable, environment[variable], most[name])
            for name, variable in cls.variables().items()
            if environment.get(variable)
        }
        if "idle_room_seconds" in given:
            given.setdefault("idle_game_seconds", given["idle_room_seconds"])
        return cls(**given)

    def without_rate_limits(self) -> Self:
        """For load tests: no rates, and no counts by address or player. Sizes stay."""
        return replace(
            self,
            connections_per_address=math.inf,
            requests_per_5_seconds=math.inf,
            lookups_per_10_seconds=math.inf,
            cost_per_address=math.inf,
            cost_per_player=math.inf,
            guests_per_hour=math.inf,
            rooms_per_hour=math.inf,
            rooms_per_player_per_hour=math.inf,
            wrong_codes_per_hour=math.inf,
            wrong_cards_per_hour=math.inf,
            rooms_per_player=math.inf,
            parties_per_host=math.inf,
            parties_per_hour=math.inf,
        )


def misspelt_variables(environment: Iterable[str], of_flags: Iterable[str]) -> dict[str, str]:
    """Each unknown variable that resembles one of the server's, with the one that it resembles.

    An unknown variable is no error in itself: the terminal, Compose and Caddy share the prefix.
    """
    known = {name.removeprefix(_PREFIX) for name in (*Settings.variables().values(), *of_flags)}
    given = {name.removeprefix(_PREFIX) for name in environment if name.startswith(_PREFIX)}
    return {
        _PREFIX + name: _PREFIX + meant
        for name in sorted(given - known)
        for meant in difflib.get_close_matches(name, known, n=1, cutoff=0.65)
    }


@lru_cache  # Every push converts several of the settings.
def ms(seconds: float) -> int:
    return math.ceil(seconds * 1000)


def _number(variable: str, text: str, most: int) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    is_time = variable.endswith("_SECONDS") and "_PER_" not in variable
    if not (0 < number <= most and (is_time or number.is_integer())):
        wanted = "a number of seconds" if is_time else "a whole number"
        raise OperatorError(
            f"Set {variable} to {wanted} above 0 and up to {most}, with no commas or units, "
            f"not {text!r}."
        )
    return number
