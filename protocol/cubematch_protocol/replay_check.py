"""Whether a saved game could have been played. The rules are restated here, without the server."""

from collections import Counter
from enum import StrEnum
from typing import NamedTuple

import msgspec

from cubematch_protocol.board import HOLES, LINES, MIRROR, OPENING_HOLE, Pair, Position
from cubematch_protocol.errors import CubematchError
from cubematch_protocol.replay import Outcome, SavedGame, SavedRound
from cubematch_protocol.seal import Deal, seal_of
from cubematch_protocol.view import Reason, RecordedPush

_MAX_PUSHES = 200
_POINTS_TO_WIN = 5
_DRAWS_TO_END = 3


class Flaw(StrEnum):
    """Why a replay is refused."""

    TOO_BIG = "too_big"
    CUT_SHORT = "cut_short"
    NOT_A_REPLAY = "not_a_replay"
    NEWER = "newer"
    MALFORMED = "malformed"
    BROKEN_SEAL = "broken_seal"
    BAD_DEAL = "bad_deal"
    OUT_OF_TURN = "out_of_turn"
    BAD_OPENING = "bad_opening"
    CLOSED_HOLE = "closed_hole"
    NO_SUCH_FACE = "no_such_face"
    EMPTY_HOLE = "empty_hole"
    PUSH_AFTER_END = "push_after_end"
    UNFINISHED = "unfinished"
    ROUND_AFTER_END = "round_after_end"
    WRONG_RESULT = "wrong_result"
    WRONG_SCORE = "wrong_score"


class BadReplay(CubematchError):
    """`round` and `push` count from 1, and are 0 when the flaw is not in one."""

    def __init__(self, flaw: Flaw, detail: str = "", *, round: int = 0, push: int = 0) -> None:
        self.flaw: str = flaw
        self.detail, self.round, self.push = detail, round, push
        parts = (flaw, round and f"round {round}", push and f"push {push}", detail)
        super().__init__(", ".join(part for part in parts if part))


class Line(NamedTuple):
    seat: int
    character: int
    holes: tuple[str, ...]


class CheckedRound(NamedTuple):
    cards: tuple[Pair, Pair]
    line: Line | None
    """The line that showed after the last push."""
    ending: Outcome | None
    """The outcome of calling that line, or of the 200th push. Points mode includes the score."""


def check(game: SavedGame) -> list[CheckedRound]:
    """Each round's outcome. Raises `BadReplay` at the first thing that can't have happened."""
    if game.mode not in ("classic", "points"):
        raise BadReplay(Flaw.MALFORMED, "`mode` must be `classic` or `points`")
    if not (game.rounds and game.rounds[0].pushes):
        raise BadReplay(Flaw.UNFINISHED, round=1)
    starter = game.rounds[0].pushes[0].seat
    rounds: list[CheckedRound] = []
    score = (0, 0) if game.mode == "points" else None
    for number, saved in enumerate(game.rounds, 1):
        if rounds:
            if (ending := rounds[-1].ending) is None:
                raise BadReplay(Flaw.UNFINISHED, round=number - 1)
            if _decided(rounds):
                raise BadReplay(Flaw.ROUND_AFTER_END, round=number)
            score, starter = ending.score, 1 - starter
        rounds.append(_play(saved, number, starter, score))
    possible, result = _possible_results(game, rounds, starter, score), game.result
    if result not in possible:
        near = any((one.reason, one.winner) == (result.reason, result.winner) for one in possible)
        raise BadReplay(Flaw.WRONG_SCORE if near else Flaw.WRONG_RESULT)
    return rounds


def _possible_results(
    game: SavedGame, rounds: list[CheckedRound], starter: int, score: Pair | None
) -> list[Outcome]:
    """Every way that the game could have ended. The last round began with `starter` and `score`."""
    last = rounds[-1]
    possible = [decided] if (decided := _decided(rounds)) else []
    if sum(len(saved.pushes) for saved in game.rounds) >= 2:
        # Either seat may resign at any time: before a line is called, or between rounds.
        scores = [score] if last.line or not last.ending else []
        scores += [last.ending.score] if last.ending and not decided else []
        possible += [
            Outcome(reason=Reason.RESIGN, winner=seat, score=one)
            for seat in (0, 1)
            for one in scores
        ]
        if not decided:  # Time is never called on a line that waits: that is called first.
            after = last.ending.score if last.ending else score
            possible.append(Outcome(reason=Reason.TIME_UP, score=after))
        if not last.ending:
            late = (starter + len(game.rounds[-1].pushes)) % 2
            possible.append(Outcome(reason=Reason.TIMEOUT, winner=1 - late, score=score))
            possible += [Outcome(reason=why, score=score) for why in (Reason.AGREED, Reason.IDLE)]
    return possible


def _decided(rounds: list[CheckedRound]) -> Outcome | None:
    """The game's result, if its latest round's ending is the game's."""
    ending = rounds[-1].ending
    if ending is None or ending.score is None or max(ending.score) >= _POINTS_TO_WIN:
        return ending
    if sum(one.line is None for one in rounds[-_DRAWS_TO_END:]) < _DRAWS_TO_END:
        return None
    first, second = ending.score
    leader = None if first == second else int(second > first)
    return Outcome(reason=Reason.DRAW, winner=leader, score=ending.score)


def _play(saved: SavedRound, number: int, starter: int, score: Pair | None) -> CheckedRound:
    deal = _unsealed(saved, number)
    position, line, before = Position.dealt(deal.cubes), None, None
    for index, push in enumerate(saved.pushes):
        if line or index == _MAX_PUSHES:
            flaw: Flaw | None = Flaw.PUSH_AFTER_END
        elif push.seat != (starter + index) % 2:
            flaw = Flaw.OUT_OF_TURN
        else:
            flaw = _broken_rule(position, before, push)
        if flaw:
            raise BadReplay(flaw, round=number, push=index + 1)
        position, before = position.push(push.seat, push.hole, push.face), push
        line = _line(position, push.seat, push.hole) or _line(
            position, 1 - push.seat, MIRROR[push.hole]
        )
    if line:
        return CheckedRound(deal.cards, line, _called(line, deal.cards, score))
    drawn = len(saved.pushes) == _MAX_PUSHES
    return CheckedRound(
        deal.cards, None, Outcome(reason=Reason.DRAW, score=score) if drawn else None
    )


def _unsealed(saved: SavedRound, number: int) -> Deal:
    if seal_of(saved.deal) != saved.seal:
        raise BadReplay(Flaw.BROKEN_SEAL, round=number)
    try:
        deal = msgspec.json.decode(saved.deal, type=Deal)
    except (msgspec.DecodeError, RecursionError):
        raise BadReplay(Flaw.BAD_DEAL, round=number) from None
    if not _could_be_dealt(deal):
        raise BadReplay(Flaw.BAD_DEAL, round=number)
    return deal


def _could_be_dealt(deal: Deal) -> bool:
    cubes = {frozenset(face for pair in cube for face in pair) for cube in deal.cubes.values()}
    faces = Counter(face for cube in cubes for face in cube)
    # 25 different cubes hold 150 faces only if each has six different ones.
    if len(cubes) != len(HOLES) or list(faces.values()) != [10] * 15:
        return False
    position = Position.dealt(deal.cubes)
    return len({*deal.cards[0], *deal.cards[1]}) == 4 and all(
        max(Counter(side[hole] for hole in line).values()) <= 2
        for side in (position.board(0), position.board(1))
        for line in LINES
    )


def _broken_rule(
    position: Position, before: RecordedPush | None, push: RecordedPush
) -> Flaw | None:
    if before is None:
        return None if (push.hole, push.face) == (OPENING_HOLE, None) else Flaw.BAD_OPENING
    if push.hole == MIRROR[before.hole]:
        return Flaw.CLOSED_HOLE
    if push.face is None or push.face not in position.held:
        return Flaw.NO_SUCH_FACE
    empty = position.shows(push.seat, push.hole) is None
    return Flaw.EMPTY_HOLE if empty and not position.line(push.seat, push.hole, push.face) else None


def _line(position: Position, seat: int, hole: str) -> Line | None:
    face = position.shows(seat, hole)
    if face is not None and (holes := position.line(seat, hole, face)):
        return Line(seat, face, holes)
    return None


def _called(line: Line, cards: tuple[Pair, Pair], score: Pair | None) -> Outcome:
    stolen = line.character in cards[1 - line.seat]
    winner = 1 - line.seat if stolen else line.seat
    if score:
        points = 2 if line.character in cards[winner] else 1
        score = (score[0], score[1] + points) if winner else (score[0] + points, score[1])
    return Outcome(reason=Reason.STEAL if stolen else Reason.MATCH, winner=winner, score=score)
