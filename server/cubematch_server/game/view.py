"""The one place that decides who may know what.

`view` is the reference, and makes every snapshot and every ending. `push_patches` is a fast path
for the commonest change. A property test checks that it equals the difference of two views.
"""

from functools import lru_cache

from msgspec.structs import replace

from cubematch_protocol.board import HOLES, MIRROR, Position
from cubematch_protocol.patch import Patch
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
) -> View:
    """What `seat` may know of a game. The other arguments are what its room adds."""
    if not game.rounds:
        result = Result(reason=game.ending.reason) if game.ending else None
        return View(
            mode=game.mode, phase=game.phase, seat=seat, players=players, ply=0, result=result
        )
    now = game.rounds[-1]
    turn, points = game.turn, game.mode == "points"
    holding = turn == seat and game.phase is Phase.PLAYING
    return View(
        mode=game.mode,
        phase=game.phase,
        seat=seat,
        players=players,
        ply=game.ply,
        round=len(game.rounds) - 1,
        turn=turn,
        board=now.position.board(seat),
        hand=now.position.hand() if holding else None,
        last=now.last(seat),
        fill=(now.fill(seat) or None) if holding else None,
        line=now.line.holes if now.line and turn == seat else None,
        deadline=deadline,
        seal=now.seal,
        watch_key=watch_key,
        score=game.score if points else None,
        cards=now.setup.cards[seat] if points else None,
        result=_results(now, game.ending)[seat] if game.ending else None,
        series=series,
    )


def push_patches(before: Game, game: Game) -> tuple[Patch, Patch]:
    """By seat, what a push changes in the view, if the phase is `playing` before it and after.

    A watcher's patch is the same as their seat's.
    """
    was, now = before.rounds[-1], game.rounds[-1]
    pusher = 1 - (holder := now.turn)
    hole = HOLES[now.log[-2]]
    ply, across = game.ply, MIRROR[hole]
    own: Patch = {"ply": ply, "turn": holder, "hand": None, "last": hole}
    other: Patch = {"ply": ply, "turn": holder, "hand": now.position.hand(), "last": across}
    # The cube that was in the hole is now the one held, with its faces as they lay: by seat.
    fell = now.position.held
    if (face := now.log[-1]) != fell[pusher]:
        own["board"] = {hole: face}
    if (behind := now.position.shows(holder, across)) != fell[holder]:
        other["board"] = {across: behind}
    if was.fill(pusher):
        own["fill"] = None
    if fill := now.fill(holder):
        other["fill"] = fill
    return (other, own) if pusher else (own, other)


def watched(seat_view: View) -> View:
    """What a watcher of that seat may know."""
    return replace(
        seat_view, watching=True, watch_key=None, cards=None, claim_at=None, next_draw_ply=None
    )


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


@lru_cache(maxsize=128)  # A finished room is viewed again as it settles, and as each player leaves.
def _results(past: Round, ending: Ending) -> tuple[Result, Result]:
    """The result as each seat is shown it."""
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
