"""How the kit chooses its pushes. It sees both sides, and does not play to win."""

from collections.abc import Callable
from random import Random

from cubematch_protocol.board import LINES_THROUGH, MIRROR
from cubematch_protocol.bot import Move, legal_moves
from cubematch_server.game.game import Game
from cubematch_server.game.view import view

Tactic = Callable[[Game], Move]

_LEAD_UP_PUSHES = 30
_chance = Random()


def stall(game: Game) -> Move:
    """Help neither side. A deal has at most two in a line, so the other seat then needs three
    pushes after the opening to make one."""
    return min(_moves(game), key=lambda move: max(_runs(game, move)))


def build_line(game: Game) -> Move:
    """Build on whichever side is nearer to a line."""
    return max(_moves(game), key=lambda move: max(_runs(game, move)))


def lead_up(dealt: Game, seat: int) -> list[Move]:
    """Pushes for both seats, of which the last is the other seat's and gives `seat` a line."""
    # On some deals, building alone ends in the same way every time. So each try wanders further.
    wander = 0
    while True:
        game, wander = dealt, min(wander + 2, _LEAD_UP_PUSHES // 2)
        moves: list[Move] = []
        while not game.rounds[-1].line and len(moves) < _LEAD_UP_PUSHES:
            pusher = game.rounds[-1].turn
            moves.append(_moves(game)[0] if len(moves) < wander else _build(game, seat))
            pushed = game.push(pusher, game.ply, *moves[-1])
            assert isinstance(pushed, Game), "the view offered this push"
            game = pushed
            if (line := game.rounds[-1].line) and line.seat == seat != pusher:
                return moves


def _build(game: Game, seat: int) -> Move:
    return max(_moves(game), key=lambda move: _runs(game, move)[seat])


def _moves(game: Game) -> list[Move]:
    moves = legal_moves(view(game, game.rounds[-1].turn))
    _chance.shuffle(moves)
    return moves


def _runs(game: Game, move: Move) -> list[int]:
    """By seat: the most that a line through the pushed hole would hold of the face now in it."""
    pusher = game.rounds[-1].turn
    after = game.rounds[-1].position.push(pusher, *move)

    def run(seat: int, hole: str) -> int:
        face = after.shows(seat, hole)
        return max(
            sum(after.shows(seat, other) == face for other in line) for line in LINES_THROUGH[hole]
        )

    return [run(seat, move.hole if seat == pusher else MIRROR[move.hole]) for seat in (0, 1)]
