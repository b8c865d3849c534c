"""What to tell the player as one view follows another."""

from collections.abc import Iterator

from rich.text import Text

from cubematch_client import HOLES, Phase, Reason, Result, View
from cubematch_client._terminal.game import drawing
from cubematch_client._terminal.game.moves import example
from cubematch_client._terminal.game.views import (
    counts_in_party,
    is_away,
    opponent,
    opponent_name,
    pusher,
)
from cubematch_client._terminal.wording.text import (
    Lines,
    bold,
    face,
    faces,
    known_as,
    phrase,
    pictured,
)
from cubematch_protocol.board import OPENING_HOLE


def meeting(code: str, view: View) -> Lines:
    """Who is playing whom, for what."""
    me, other, name = view.players[view.seat], view.players[1 - view.seat], opponent_name(view)
    yield from (None, phrase("versus", code=code, name=pictured(other)))
    if me.rating is not None and other.rating is not None:
        yield _score(view, (view.players[0].rating or 0, view.players[1].rating or 0), "rated")
    if view.score:
        yield phrase("points_rules")
    if not view.result:
        yield from series(view)
        if view.turn_seconds:
            timer = phrase("turn_timer", count=view.turn_seconds)
            yield timer.append(" ").append(phrase("first_turn")) if view.ply < 2 else timer
        if view.turn_days:
            yield phrase("slow.rules", count=view.turn_days)
        elif is_away(view) and view.turn == view.seat:
            yield phrase("went_offline", name=name)


def presence(before: View, view: View) -> Lines:
    was, now = opponent(before), opponent(view)
    if was and now and was.online != now.online:
        yield phrase("came_back" if now.online else "went_offline", name=known_as(now))


def push(before: View, view: View) -> Lines:
    if pusher(before, view) is None or view.last is None:
        return
    hole, name = view.last, opponent_name(view)
    old, new = (before.board or {}).get(hole), (view.board or {}).get(hole)
    mine = before.turn == view.seat
    if new is None:
        yield phrase("you_opened" if mine else "they_opened", name=name, hole=hole)
    elif mine:
        yield phrase("you_pushed", face=face(new), hole=hole)
    elif old is None or old == new:
        yield phrase("they_pushed_plain", name=name, hole=hole)
    else:
        yield phrase("they_pushed", name=name, hole=hole, old=face(old), face=face(new))


def position(view: View) -> Lines:
    if view.board:
        closed = view.last if view.hand else None
        yield from (None, drawing.board(view.board, closed, view.line or ()), None)


def turn(view: View, *, explain_hand: bool) -> Lines:
    """Who must act, and how. Nothing in a phase that we don't know."""
    name, mine = opponent_name(view), view.turn == view.seat
    if view.score and view.cards and (mine or view.phase == Phase.OPENING):
        cards = phrase("your_cards", faces=faces(view.cards))
        yield Text("  ").join([_score(view, view.score), cards])
    if view.phase == Phase.WAITING:
        yield phrase("challenge.waiting" if view.challenged else "waiting")
    elif view.phase in (Phase.OPENING, Phase.PLAYING) and not mine and is_away(view):
        yield phrase("absent.their_turn", name=name)
    elif view.phase == Phase.OPENING:
        yield phrase("your_opening" if mine else "their_opening", name=name, hole=OPENING_HOLE)
    elif view.phase == Phase.CALLING:
        yield bold(phrase("your_call" if mine else "their_call", name=name))
    elif view.phase == Phase.PLAYING and view.hand:
        yield drawing.hand(view.hand)
        if explain_hand:
            yield phrase("hand_hint", name=name)
        if view.fill:
            empty = next(hole for hole in HOLES if hole not in (view.board or {}))
            yield phrase("fill", hole=empty, faces=faces(view.fill, "or"))
        ask = bold(phrase("your_turn", example=example(view)))
        closed = phrase("closed", hole=view.last)
        fits = ask.cell_len + closed.cell_len < drawing.COLUMNS
        yield Text(" " if fits else "\n").join([ask, closed])
    elif view.phase == Phase.PLAYING:
        yield phrase("their_turn", name=name)


def reveal(view: View, result: Result) -> Iterator[list[Text | None]]:
    """The ending, in beats: the sides, one player's cards, the cards that decide, the winner."""
    name, called = opponent_name(view), result.caller == view.seat
    character = Text() if result.character is None else face(result.character)
    if view.board and result.other_side:
        line = result.line or ()
        mine = [phrase("your_side"), drawing.board(view.board, line=line if called else ())]
        theirs = [
            phrase("their_side", name=name),
            drawing.board(result.other_side, line=() if called else line),
        ]
        first, second = (theirs, mine) if called else (mine, theirs)
        yield [None, *first, None, *second, None]
    if result.caller is not None:
        yield [bold(phrase("you_called" if called else "they_called", name=name, face=character))]
    if result.cards:
        for seat in (view.seat, 1 - view.seat) if called else (1 - view.seat, view.seat):
            key = "your_cards" if seat == view.seat else "their_cards"
            yield [phrase(key, name=name, faces=faces(result.cards[seat]))]
    yield list(_verdict(view, result, character))


def _verdict(view: View, result: Result, character: Text) -> Lines:
    name = opponent_name(view)
    outcome = {None: "nobody_won", view.seat: "won"}.get(result.winner, "lost")
    keys = [f"{outcome}.{result.reason}", f"{outcome}.other"]
    whose = "yours" if result.by == view.seat else "theirs"
    if result.cause in ("declined", "banned"):
        keys.insert(0, f"aborted.{result.cause}")
    elif result.cause == Reason.IDLE and not name:
        keys.insert(0, "aborted.unanswered")
    elif Reason.TIME_UP in (result.reason, result.cause):
        keys.insert(0, "nobody_won.time_up" if counts_in_party(view) else "party.fun_over")
    elif result.reason == Reason.ABORTED and result.by is not None and counts_in_party(view):
        keys.insert(0, f"party.forfeit.{whose}")
    elif result.reason == Reason.ABORTED and result.cause:
        keys.insert(0, f"aborted.{result.cause}.{whose}" if name else "aborted.cancelled")
    elif result.cause == "absent":
        keys.insert(0, f"{outcome}.absent")
    elif result.reason == Reason.TIMEOUT and outcome == "won" and is_away(view):
        keys.insert(0, "won.absent")
    if view.score:
        if result.caller is not None and result.winner is not None and result.cards:
            owned = result.character in result.cards[result.winner]
            how = "steal" if result.winner != result.caller else "own" if owned else "plain"
            yield phrase(f"round.{outcome}.{how}", name=name, face=character)
            del keys[0]
        elif result.reason == Reason.DRAW:
            yield phrase("round.drawn")
        yield _score(view, view.score)
    if view.phase == Phase.OVER:
        yield bold(phrase(*keys, name=name, face=character))


def _score(view: View, score: tuple[int, int], key: str = "score") -> Text:
    return phrase(key, name=opponent_name(view), mine=score[view.seat], theirs=score[1 - view.seat])


def series(view: View) -> Lines:
    """The running score over a room's rematches. One win is no series yet."""
    if view.series and sum(view.series) > (view.phase == Phase.OVER):
        yield _score(view, view.series, "series")
