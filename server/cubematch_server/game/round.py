"""One round: from the deal, push by push, to a line or the cap."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from cubematch_protocol.board import HOLES, MIRROR, OPENING_HOLE, Position
from cubematch_protocol.errors import Code
from cubematch_protocol.view import RecordedPush
from cubematch_server.game.deal import Setup

MAX_PUSHES = 200
"""Two careful players can block each other for ever, so a round is drawn at this push."""

_HOLE_INDEX = {hole: index for index, hole in enumerate(HOLES)}
_NO_FACE = 255

OPENING = bytes((_HOLE_INDEX[OPENING_HOLE], _NO_FACE))
"""How every log begins."""


class Line(Struct, frozen=True, array_like=True, gc=False):
    """Five of a character, on the side of the seat that may call them."""

    seat: int
    character: int
    holes: tuple[str, ...]


class Round(Struct, frozen=True, array_like=True, gc=False):
    setup: Setup
    seal: str
    starter: int
    position: Position
    log: bytes = b""
    """Two bytes a push: the hole's place in reading order as the pusher sees it, and the face."""

    line: Line | None = None
    called: bool = False

    @classmethod
    def start(cls, setup: Setup, starter: int) -> Self:
        return cls(setup, setup.seal(), starter, Position(setup.cubes))

    @classmethod
    def replayed(cls, setup: Setup, starter: int, log: bytes) -> Self:
        """The round after these pushes, which are taken on trust."""
        past = replace(cls.start(setup, starter), log=log)
        position, line = past.position, None
        for push in past.pushes():
            position = position.push(push.seat, push.hole, push.face)
        if log:
            line = _line_after(position, push.seat, push.hole)
        return replace(past, position=position, line=line)

    @property
    def length(self) -> int:
        """How many pushes have been made."""
        return len(self.log) // 2

    @property
    def turn(self) -> int:
        """The seat that must call its line, or else push."""
        return self.line.seat if self.line else (self.starter + len(self.log) // 2) % 2

    @property
    def drawn(self) -> bool:
        return len(self.log) == 2 * MAX_PUSHES and self.line is None

    def recorded(self, index: int) -> RecordedPush:
        hole, face = self.log[2 * index : 2 * index + 2]
        return RecordedPush(
            seat=(self.starter + index) % 2,
            hole=HOLES[hole],
            face=None if face == _NO_FACE else face,
        )

    def pushes(self) -> tuple[RecordedPush, ...]:
        return tuple(map(self.recorded, range(self.length)))

    def last(self, seat: int) -> str | None:
        """The hole last pushed, as `seat` names it."""
        if not self.log:
            return None
        hole = HOLES[self.log[-2]]
        return MIRROR[hole] if seat == (self.starter + len(self.log) // 2) % 2 else hole

    def fill(self, seat: int) -> tuple[int, ...]:
        """The faces in its hand that would complete a seat's line through the empty hole."""
        position = self.position
        hole = OPENING_HOLE if seat == self.starter else MIRROR[OPENING_HOLE]
        wanted = position.completions(seat, hole)
        return tuple(sorted(wanted.keys() & position.held)) if wanted else ()

    def push(self, seat: int, hole: str, face: int | None) -> "Round | Code":
        """The round after a push, or the rule that the push breaks."""
        if seat != self.turn:
            return Code.NOT_YOUR_TURN
        if broken := self._broken_rule(seat, hole, face):
            return broken
        position = self.position.push(seat, hole, face)
        return replace(
            self,
            position=position,
            log=self.log + bytes((_HOLE_INDEX[hole], _NO_FACE if face is None else face)),
            line=_line_after(position, seat, hole),
        )

    def _broken_rule(self, seat: int, hole: str, face: int | None) -> Code | None:
        if not self.log:
            if hole != OPENING_HOLE:
                return Code.OPENING_HOLE
            return None if face is None else Code.NO_SUCH_FACE
        if hole == self.last(seat):
            return Code.CLOSED_HOLE
        if face is None or face not in self.position.held:
            return Code.NO_SUCH_FACE
        if self.position.shows(seat, hole) is None and face not in self.fill(seat):
            return Code.EMPTY_HOLE
        return None


def _line_after(position: Position, seat: int, hole: str) -> Line | None:
    """A push changes one hole, and no line showed before it, so any line runs through that hole.

    When one push makes a line on both sides, the pusher calls.
    """
    if not (holes := position.full_line(seat, hole)):
        seat, hole = 1 - seat, MIRROR[hole]
        holes = position.full_line(seat, hole)
    return Line(seat, position.board(seat)[hole], holes) if holes else None
