"""Opponents that `hard` is measured against, and is never tuned on."""

from collections.abc import Sequence
from random import Random

from cubematch_protocol.board import LINES, LINES_THROUGH
from cubematch_protocol.bot import Move
from cubematch_protocol.view import View
from cubematch_server.bots.building import FULL_LINE, best, lengths


def blocker(views: Sequence[View], chance: Random) -> Move:
    """Builds, until three of the opponent's last five pushes share a line. Then it hits those."""
    built = lengths(views[-1])
    theirs = {view.last for view in views[-9:] if view.hand}
    busiest = max((theirs.intersection(line) for line in LINES), key=len)
    if len(busiest) < 3 or FULL_LINE in built.values():
        return best(built, chance)
    return best({move: built[move] for move in built if move.hole in busiest}, chance)


def wall(views: Sequence[View], chance: Random) -> Move:
    """Forgets nothing and never looks away: it hits any line with two of the opponent's cubes."""
    built = lengths(views[-1])
    pushed_by_them = {view.last: bool(view.hand) for view in views[2:]}
    theirs = [{hole for hole in line if pushed_by_them.get(hole)} for line in LINES]
    most = max(map(len, theirs))
    if most < 2 or FULL_LINE in built.values():
        return best(built, chance)
    targets = {hole for holes in theirs if len(holes) == most for hole in holes}
    return best({move: built[move] for move in built if move.hole in targets}, chance)


def feinter(views: Sequence[View], chance: Random) -> Move:
    """Builds only when it can make four or five, or on half of the turns when it can make three.

    Its other pushes go into one row, as if it were building there, with faces picked at random.
    """
    built = lengths(views[-1])
    if max(built.values()) >= chance.choice((3, 4)):
        return best(built, chance)
    decoy = Random(views[-1].seal).choice(LINES[1:5])
    return chance.choice([move for move in built if move.hole in decoy])


def switcher(views: Sequence[View], chance: Random) -> Move:
    """Builds, but never in a line through its own last push, except to finish."""
    built = lengths(views[-1])
    mine = [view.last for view in views if view.last and not view.hand]
    if not mine or FULL_LINE in built.values():
        return best(built, chance)
    left = {hole for line in LINES_THROUGH[mine[-1]] for hole in line}
    return best({move: built[move] for move in built if move.hole not in left}, chance)
