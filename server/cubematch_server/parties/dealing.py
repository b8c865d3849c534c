"""Whom a party sends to be paired, and what it makes of the pairs. Pure."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from cubematch_server.parties import scoring, timetable
from cubematch_server.parties.entrants import Entrant, Entry, Pairs
from cubematch_server.parties.party import Pairing, Party
from cubematch_server.settings import Settings

MOST_GAMES = 10_000
"""An arena ends early after so many."""


def to_pair(party: Party, now: int) -> list[int]:
    if not party.is_arena:
        return party.present
    return [index for index in party.idle if party.members[index].rested <= now]


def entry(
    party: Party, now: int, blocks: Mapping[str, Collection[str]], settings: Settings
) -> Entry:
    """`blocks` has, by id, whom each player has blocked."""
    indexes = {party.members[index].id: index for index in to_pair(party, now)}
    others_may_come = party.is_arena and len(party.present) > 2

    def entrant(index: int) -> Entrant:
        one = party.members[index]
        waited = now - one.rested
        barred = frozenset(indexes[other] for other in blocks.get(one.id, ()) if other in indexes)
        if others_may_come and waited < timetable.patience_ms(settings):
            barred = barred.union(one.opponents[-1:])
        return Entrant(index, one.points, one.opponents, one.starts, one.byes, barred, waited)

    entrants = tuple(map(entrant, indexes.values()))
    return Entry(entrants, f"{party.code} {party.dealt}", party.next_round, party.rules.rounds)


def with_games(party: Party, now: int, pairs: Pairs) -> Party:
    """Add a game for each pair. The director makes their rooms after this is committed."""
    games = (Pairing(number, pair, party.round) for number, pair in enumerate(pairs, party.dealt))
    dealt = party.dealt + len(pairs)
    return replace(
        party, games=(*party.games, *games), dealt=dealt, paired=now, ending=dealt >= MOST_GAMES
    )


def with_round(
    party: Party, now: int, entered: Collection[int], pairs: Pairs, settings: Settings
) -> Party:
    """Begin the next round. Those who were entered and have no pair sit it out."""
    ends = now + timetable.length_ms(party, settings)
    party = replace(party, round=party.next_round, starts=None, ends=ends, checked=now, practice=())
    party = with_games(party, now, pairs)
    # Only a bye that comes in its turn scores, or blocking everyone would win a party. It scores
    # even if its player seems offline, which a connected player can during a fail-over.
    fewest = min(party.members[index].byes for index in entered)
    for index in party.idle:
        if index in entered and (one := party.members[index]).byes == fewest:
            one = replace(one, points=one.points + scoring.BYE, byes=one.byes + 1)
            party = replace(party.with_member(index, one), sitting_out=(*party.sitting_out, index))
        party = with_practice(party, index)
    return timetable.ended_if_played(party, now, settings)


def with_practice(party: Party, index: int) -> Party:
    """Someone with no game in this round is given a house bot to play until the next."""
    games = (game for game in (*party.games, *party.practice) if game.round == party.round)
    occupied = party.members[index].is_house_bot or any(index in game.players for game in games)
    if occupied or not (party.in_round and party.live) or party.time_up:
        return party
    return replace(party, practice=(*party.practice, Pairing(index, (index,), party.round)))
