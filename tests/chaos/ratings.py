"""The check of ratings, with its own copy of the rules in docs/reference/ladders.md."""

from collections import defaultdict, deque

from openskill.models import PlackettLuce

from tests.chaos.records import Finding, Verdict

_MODEL = PlackettLuce()

_FOR_A_PLACE, _FIRST_OPPONENTS, _MOST_WITH_ONE, _FEWEST_PUSHES = 20, 5, 3, 8

_MOST_MU_FROM_THE_UNPLACED = 30


class _Rated:
    """One player. The hidden skill replaces the shown one when they earn a place."""

    def __init__(self):
        self.shown = self.hidden = _MODEL.rating()
        self.counted = 0
        self.met = set()
        self.recent = deque(maxlen=_FOR_A_PLACE)

    @property
    def placed(self):
        return self.counted >= _FOR_A_PLACE

    @property
    def rating(self):
        return round(1500 + 40 * (self.shown.mu - 25))

    def can_count(self, other):
        """Whether a game against this opponent counts, unless it is given up early."""
        if self.placed:
            repeats = max(self.recent.count(other), other.recent.count(self))
            return other.placed and repeats < _MOST_WITH_ONE
        known = other.placed or len(other.met) >= _FIRST_OPPONENTS
        return known and self.recent.count(other) < _MOST_WITH_ONE


def check_ratings(tables, careers):
    """Apply each rated game once, in the order of play."""
    rated, has_played = defaultdict(_Rated), set()
    for table in (table for table in tables if table.paired and table.final):
        players = [rated[seat.player] for seat in table.seats]
        shown = [seated.get("rating") for seated in table.final["players"]]
        if shown != (wanted := [player.rating for player in players]):
            yield Finding(Verdict.RATING, table.room, f"paired at {shown}, and not {wanted}")
        if table.played_out:
            _apply(table.final, players)
            has_played.update(seat.player for seat in table.seats)
    for career in careers:
        wanted = rated[career.player].rating if career.player in has_played else None
        if career.rating != wanted:
            yield Finding(Verdict.RATING, career.player, f"{career.rating}, and not {wanted}")


def _apply(final, players):
    winner = final["result"].get("winner")
    to_its_end = final["result"]["reason"] in ("match", "steal", "draw")
    short = not to_its_end and final["ply"] < _FEWEST_PUSHES
    before = [
        (one.can_count(other), other.placed, other.shown, other.hidden)
        for one, other in (players, players[::-1])
    ]
    for seat, (counts, other_placed, other_shown, other_hidden) in enumerate(before):
        one, other = players[seat], players[1 - seat]
        scores = [float(winner == seat), float(winner == 1 - seat)]
        counts = counts and (not short or winner == 1 - seat)
        if to_its_end:
            one.met.add(other)
        if counts and not short:
            one.recent.append(other)
        if counts or not one.placed:
            one.shown = _after(one.shown, other_shown, scores)
        if counts and not one.placed:
            hidden = _after(one.hidden, other_shown if other_placed else other_hidden, scores)
            if not other_placed:
                hidden.mu = min(hidden.mu, max(one.hidden.mu, _MOST_MU_FROM_THE_UNPLACED))
            one.hidden, one.counted = hidden, one.counted + to_its_end
            if one.placed:
                one.shown = hidden


def _after(own, other, scores):
    [[skill], _] = _MODEL.rate([[own], [other]], scores=scores)
    return skill
