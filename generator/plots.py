"""Finding legal pushes that lead to a wanted ending, with both sides and every cube in sight."""

from collections.abc import Callable, Mapping
from random import Random
from typing import NamedTuple

from cubematch_protocol.board import LINES, MIRROR, Position
from cubematch_protocol.bot import Move, legal_moves
from cubematch_server.game.deal import Setup
from cubematch_server.game.game import Game
from cubematch_server.game.round import Round
from cubematch_server.game.view import view

_TOP_ROW, _MIDDLE_ROW, _MIDDLE_COLUMN = LINES[0], LINES[2], LINES[7]
_LONGEST = 24


class Plot(NamedTuple):
    """Lines that a single push completes. With none, the round is played to a draw."""

    lines: Mapping[int, tuple[tuple[str, ...], int]] = {}
    """By seat: the holes as that seat sees them, and the character."""
    pusher: int = 0
    hole: str = "c3"


Plotter = Callable[[Setup], Plot]


def match(setup: Setup) -> Plot:
    return Plot({0: (_MIDDLE_ROW, setup.cards[0][0])})


def steal(setup: Setup) -> Plot:
    return Plot({1: (_MIDDLE_COLUMN, setup.cards[0][0])}, pusher=1)


def given_line(setup: Setup) -> Plot:
    return Plot({1: (_MIDDLE_ROW, setup.cards[1][0])})


def both_sides(setup: Setup) -> Plot:
    one, other = setup.cubes[6:8]
    return Plot({0: (_MIDDLE_ROW, one), 1: (_MIDDLE_COLUMN, other)}, pusher=1)


def filled_hole(setup: Setup) -> Plot:
    return Plot({0: (_TOP_ROW, setup.cards[0][0])}, hole="a1")


def draw(_: Setup) -> Plot:
    return Plot()


def pushes(game: Game, plot: Plot, chance: Random) -> list[Move] | None:
    """From a fresh deal to the plot's ending, or None if this try did not get there soon."""
    moves: list[Move] = []
    while len(moves) < _LONGEST or not plot.lines:
        assert game.turn is not None
        options = legal_moves(view(game, game.turn))
        chance.shuffle(options)
        now = game.rounds[-1]
        if plot.lines:
            options.sort(key=lambda move: -_progress(plot, now.position.push(now.turn, *move)))
        for move in options:
            pushed = game.push(now.turn, game.ply, *move)
            assert isinstance(pushed, Game)
            if pushed.turn is None or _fulfils(plot, now.turn, move, pushed.rounds[-1]):
                return [*moves, move]
            if pushed.rounds[-1].line is None:
                moves.append(move)
                game = pushed
                break
    return None


def _progress(plot: Plot, position: Position) -> int:
    """Most of all for faces in place, and a little for bringing out a cube that is needed next."""
    wanted = [
        (position.shows(seat, hole) == face, face)
        for seat, (holes, face) in plot.lines.items()
        for hole in holes
        if hole != (plot.hole if seat == plot.pusher else MIRROR[plot.hole])
    ]
    if missing := [face for placed, face in wanted if not placed]:
        return any(face in position.held for face in missing) - 2 * len(missing)
    if _complete(plot, position):
        return 2
    return all(face in position.held for _, face in wanted)


def _complete(plot: Plot, position: Position) -> bool:
    return all(
        position.shows(seat, hole) == face
        for seat, (holes, face) in plot.lines.items()
        for hole in holes
    )


def _fulfils(plot: Plot, seat: int, move: Move, after: Round) -> bool:
    ends_it = bool(plot.lines) and (seat, move.hole) == (plot.pusher, plot.hole)
    return ends_it and _complete(plot, after.position)
