"""A party's course, from its start to its end. Pure.

    waiting          until the host starts it
    between rounds   `starts` is set. An arena has no such time
    running          `ends` is set. A round stops early once all its games are counted
    time up          its live games are being drawn
    over

A pause stops the clock in any of the middle three.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from cubematch_protocol.errors import Code, Refused
from cubematch_server.parties import scoring
from cubematch_server.parties.party import LONGEST_LIFE_MS, Party, Phase
from cubematch_server.rooms.room import Room
from cubematch_server.settings import Settings, ms

_LAST_DEAL_MS = 30_000
"""An arena's game that began any nearer its end would be a draw for nothing."""

_LATE_MS = 3000
"""A check that comes so late has found an outage."""


def started(party: Party, now: int, settings: Settings) -> Party:
    if party.phase is not Phase.WAITING:
        return party
    if len(party.present) < 2:
        raise Refused(Code.TOO_FEW_PLAYERS)
    party = replace(party, phase=Phase.PLAYING, checked=now)
    if party.is_arena:
        return replace(party, ends=now + length_ms(party, settings))
    return replace(party, starts=now)


def paused(party: Party, now: int, *, paused: bool) -> Party:
    if paused == (party.paused is not None):
        return party
    if party.phase is not Phase.PLAYING:
        raise Refused(Code.WRONG_PHASE, "Only a party that is under way can be paused.")
    if party.paused is None:
        return replace(party, paused=now, moved=now).with_sync_due(now)
    stood = now - party.paused
    starts, ends = party.starts and party.starts + stood, party.ends and party.ends + stood
    return replace(party, paused=None, starts=starts, ends=ends, checked=now).with_sync_due(now)


def ended(party: Party, now: int, *, settings: Settings) -> Party:
    if party.over or (party.ending and party.time_up):
        return party
    return ended_if_played(
        replace(party, ending=True, time_up=True).with_sync_due(now), now, settings
    )


def without_host(party: Party, now: int, settings: Settings) -> Party:
    """Nobody is left to start the party or to end a pause."""
    if party.phase is Phase.WAITING:
        return ended(party, now, settings=settings)
    return paused(party, now, paused=False)


def counted(party: Party, now: int, *, rooms: Iterable[Room], settings: Settings) -> Party:
    before, rested = party, now + ms(settings.party_rest_seconds)
    for room in rooms:
        party = scoring.counted(party, room, max(rested, party.paired + 1))
    return party if party is before else ended_if_played(party, now, settings)


def checked(party: Party, now: int, *, steady_since: int, settings: Settings) -> Party:
    """Give back what an outage took, call time if it is up, and have every live room looked at."""
    if party.over or now < check_due(party, settings):
        return party
    if now >= _abandoned_at(party, settings):
        return ended(party, now, settings=settings)
    if (ends := party.ends) is None:
        return replace(party, checked=now)
    if steady_since > party.checked or now > check_due(party, settings) + _LATE_MS:
        ends += now - party.checked
    party = replace(party, checked=now, ends=ends).with_sync_due(now)
    if now < ends:
        return party
    party = replace(party, time_up=True, ending=party.ending or party.is_arena)
    return ended_if_played(party, now, settings)


def due(party: Party, settings: Settings) -> int | None:
    """When some node must next attend to the party, though nobody asks."""
    if at := rooms_due(party):
        return at
    if party.over:
        return None
    check = check_due(party, settings)
    return min(check, pairing_due(party, settings) or check)


def rooms_due(party: Party) -> int | None:
    if party.sync_due != party.synced:
        return party.sync_due
    return party.paired if any(game.room is None for game in party.unfinished) else None


def check_due(party: Party, settings: Settings) -> int:
    abandoned = _abandoned_at(party, settings)
    if party.phase is Phase.WAITING or party.paused:
        return abandoned
    check = min(party.checked + ms(settings.party_check_seconds), abandoned)
    return min(check, party.ends) if party.ends and not party.time_up else check


def pairing_due(party: Party, settings: Settings) -> int | None:
    if party.phase is not Phase.PLAYING or party.paused or party.ending:
        return None
    if not party.is_arena:
        return party.starts if len(party.present) >= 2 else None
    rested = sorted(party.members[index].rested for index in party.idle)
    if len(rested) < 2:
        return None
    # Someone has rested, or has waited long enough to meet their last opponent, or a block is gone.
    times = (*rested, *(at + patience_ms(settings) for at in rested), party.checked)
    at = min((at for at in times if at > party.paired and at >= rested[1]), default=None)
    return at if at and takes_games(party, at, settings) else None


def takes_games(party: Party, now: int, settings: Settings) -> bool:
    """Whether an arena has time for another game."""
    return now < (party.ends or 0) - min(_LAST_DEAL_MS, length_ms(party, settings) // 10)


def patience_ms(settings: Settings) -> int:
    """For how long an arena's player waits for someone other than their last opponent."""
    return 2 * ms(settings.party_rest_seconds)


def ended_if_played(party: Party, now: int, settings: Settings) -> Party:
    """End the round or the party, if no game holds that up."""
    if party.over or party.live or not (party.ending or party.in_round):
        return party
    party = replace(party, ends=None, time_up=False, sitting_out=()).with_sync_due(now)
    if party.ending or party.rules.rounds == party.next_round:
        return replace(party, phase=Phase.OVER, moved=now, starts=None, paused=None)
    return replace(party, starts=(party.paused or now) + ms(settings.party_rest_seconds))


def length_ms(party: Party, settings: Settings) -> int:
    return ms(party.rules.minutes * settings.minute_seconds)


def _abandoned_at(party: Party, settings: Settings) -> int:
    latest = party.created + LONGEST_LIFE_MS
    if party.phase is Phase.WAITING or party.paused:
        return min(party.moved + ms(settings.idle_room_seconds), latest)
    if party.starts and len(party.present) < 2:
        return min(party.starts + length_ms(party, settings), latest)
    return latest
