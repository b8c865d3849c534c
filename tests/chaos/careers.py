"""The checks that follow a player from room to room: pairings, history, friends and rating."""

import itertools
import math
from collections import Counter, defaultdict

from tests.chaos.ratings import check_ratings
from tests.chaos.records import Finding, Verdict

_HISTORY_KEPT = 200

_LATE = 10
"""How many later games may reach a history before one whose node died while recording it."""


def check_careers(run):
    # The players share one clock, and a room is first heard of after they have asked for it.
    tables = sorted((table for table in run.tables if table.room), key=_began)
    played = defaultdict(list)
    for table in tables:
        for player in {seat.player for seat in table.seats}:
            played[player].append(table)
    listed = {room for career in run.careers for room in career.unfinished}
    for room in sorted(listed - {table.room for table in tables}):
        yield Finding(Verdict.DOUBLED, room, "nobody asked for it")
    for career in run.careers:
        own = played[career.player]
        for verdict, detail in (
            *_pairings(career, own),
            *_history(career, own),
            *_friends(career, own),
        ):
            yield Finding(verdict, career.player, detail)
    yield from check_ratings(tables, run.careers)


def _began(table):
    return min((seat.came for seat in table.seats if seat.came), default=math.inf)


def _pairings(career, tables):
    paired = [table for table in tables if table.paired]
    seats = {t.room: [seat for seat in t.seats if seat.player == career.player] for t in paired}
    given = Counter(ticket.room for ticket in career.tickets)
    for room, own in seats.items():
        if len(own) > 1:
            yield Verdict.MISPAIRED, f"paired with themselves in {room}"
        elif given[room] != 1:
            yield Verdict.MISPAIRED, f"seated in {room}, for which they queued {given[room]} times"
    for earlier, later in itertools.pairwise(paired):
        if _began(later) < (seats[earlier.room][0].left or math.inf):
            yield Verdict.MISPAIRED, f"in {earlier.room} and {later.room} at once"
    for ticket in career.tickets:
        if ticket.room is None:
            yield Verdict.UNPAIRED, f"waited in vain from {ticket.since:.0f}"


def _history(career, tables):
    rooms = {t.final.get("replay_key"): t.room for t in tables if t.played_out}
    counts = Counter(career.history)
    for key, count in counts.items():
        if key not in rooms:
            yield Verdict.HISTORY, f"it has {key}, which is no finished game of theirs"
        elif count > 1:
            yield Verdict.HISTORY, f"it has {rooms[key]} {count} times"
    full = len(career.history) >= _HISTORY_KEPT
    for key in list(rooms)[_LATE - _HISTORY_KEPT if full else 0 :]:
        if key not in counts:
            yield Verdict.HISTORY, f"it lacks {rooms[key]}"


def _friends(career, tables):
    wanted = {}
    for table in (table for table in tables if table.of_friends and table.played_out):
        own = [seat.player for seat in table.seats].index(career.player)
        wins = wanted.setdefault(table.seats[1 - own].player, [0, 0])
        if (winner := table.final["result"].get("winner")) is not None:
            wins[winner != own] += 1
    if wanted and career.friends != wanted:
        yield Verdict.SCORE, f"their friends are {career.friends}, and not {wanted}"
