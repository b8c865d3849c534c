"""The one place where a view is made, and so the one place that decides who may know what."""

from functools import lru_cache

from msgspec.structs import replace

from cubematch_protocol.board import Position
from cubematch_protocol.view import Phase, Reason, Result, Seated, View
from cubematch_server.game.game import Ending, Game
from cubematch_server.game.round import Round


def view(
    game: Game,
    seat: int,
    players: tuple[Seated, ...] = (),
    deadline: int | None = None,
    watch_key: str | None = None,
    series: tuple[int, int] | None = None,
    earlier: View | None = None,
) -> View:
    """What `seat` may know of a game. The next four arguments are what its room adds.

    `earlier` is any view that the seat has had of this game. It only saves time.
    """
    if not game.rounds:
        result = Result(reason=game.ending.reason) if game.ending else None
        return View(
            mode=game.mode, phase=game.phase, seat=seat, players=players, ply=0, result=result
        )
    now = game.rounds[-1]
    turn, last = game.turn, now.last(seat)
    holding = turn == seat and game.phase is Phase.PLAYING
    board_before = earlier.board if earlier and earlier.ply == game.ply - 1 else None
    # Python passes up to 15 keywords directly. For more it builds a dict, which is slow.
    seen = View(
        mode=game.mode,
        phase=game.phase,
        seat=seat,
        players=players,
        ply=game.ply,
        turn=turn,
        board=_board(now.position, seat, last, board_before),
        hand=now.position.hand() if holding else None,
        last=last,
        fill=(now.fill() or None) if holding else None,
        line=now.line.holes if now.line and turn == seat else None,
        deadline=deadline,
        seal=now.seal,
        watch_key=watch_key,
        series=series,
    )
    seen = replace(seen, round=len(game.rounds) - 1)
    if game.mode == "points":
        seen = replace(seen, score=game.score, cards=now.setup.cards[seat])
    return replace(seen, result=_results(now, game.ending)[seat]) if game.ending else seen


def watched(seat_view: View) -> View:
    """What a watcher of that seat may know."""
    return replace(seat_view, watching=True, watch_key=None, cards=None)


def views_so_far(game: Game, seat: int) -> list[View]:
    """Each view that `seat` has had in the live round, rebuilt from its record, for a bot."""
    now = game.rounds[-1]
    start = Round(now.setup, now.seal, now.starter, Position(now.setup.cubes))
    past = replace(
        game, phase=Phase.OPENING, ply=game.ply - now.length, rounds=(*game.rounds[:-1], start)
    )
    views = [view(past, seat)]
    for push in now.pushes():
        pushed = past.push(push.seat, past.ply, push.hole, push.face)
        assert isinstance(pushed, Game), "a recorded push was legal when it was made"
        past = pushed
        views.append(view(past, seat))
    return views


def _board(
    position: Position, seat: int, pushed: str | None, before: dict[str, int] | None
) -> dict[str, int]:
    """A push that leaves a face in its hole is no opening, so `before` is of the same round."""
    if before and pushed and (face := position.shows(seat, pushed)) is not None:
        return before | {pushed: face}
    return position.board(seat)


@lru_cache(maxsize=128)  # A finished room is viewed again as it settles, and as each player leaves.
def _results(past: Round, ending: Ending) -> tuple[Result, Result]:
    """By seat."""
    line = past.line if ending.reason in (Reason.MATCH, Reason.STEAL) else None
    result = Result(
        reason=ending.reason,
        winner=ending.winner,
        caller=line.seat if line else None,
        character=line.character if line else None,
        line=line.holes if line else None,
        cards=past.setup.cards,
        other_side=past.position.board(1),
        deal=past.setup.text(),
        pushes=past.pushes(),
    )
    return result, replace(result, other_side=past.position.board(0))
