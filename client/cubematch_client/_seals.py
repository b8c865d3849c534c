"""Which seal each round must be held to, whatever the server says later.

`web/library/seals.js` is the same in JavaScript, and one table of cases tests both.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from cubematch_protocol.seal import seal_holds
from cubematch_protocol.view import Phase, View


@dataclass
class SealedRound:
    """A round's first seal, and how far the round is known to reach."""

    seal: str
    ply: int
    """The push made from this ply is one of the round's."""
    number: int | None = None
    """None until a view has said. A 0.1.0 server's views never do."""
    in_time: bool = True
    """Whether the seal came before the round's line did."""


@dataclass(frozen=True)
class Finding:
    """What a tracker makes of one view."""

    seal: str | None = None
    """The first given for the view's round, unless that came with the result."""
    holds: bool | None = None
    """None unless there is both a seal and a result."""
    in_time: bool = False
    """A seal that came after the line can be broken, but proves nothing by holding."""


class SealTracker:
    """Sees each view of one room in turn.

    `kept` is what an earlier tracker passed to its `keep`, which gets each round that is sealed in
    time, and gets it again if its number changes.
    """

    def __init__(
        self,
        kept: Iterable[SealedRound] = (),
        keep: Callable[[SealedRound], None] = lambda _: None,
    ) -> None:
        self._rounds = list(kept)
        self._keep = keep
        self._classic = False

    def see(self, view: View) -> Finding:
        self._classic |= view.mode == "classic"
        pushing = view.phase in (Phase.OPENING, Phase.PLAYING)
        reach = view.ply if pushing else view.ply - 1
        rounds = [known for known in self._rounds if self._may_be_in(known, view)]
        for known in rounds:
            self._extend(known, reach, view.round)
        if not rounds:
            if not view.seal or view.result:
                return Finding()
            rounds = [self._begin(SealedRound(view.seal, reach, view.round, in_time=pushing))]
        first = rounds[0]
        if view.result is None:
            return Finding(first.seal, None, first.in_time)
        # An honest result fits one round. If it fits more, the server may not pick their seal.
        for known in rounds:
            if not seal_holds(known.seal, view.result):
                return Finding(known.seal, False, known.in_time)
        return Finding(first.seal, True, first.in_time)

    def _may_be_in(self, known: SealedRound, view: View) -> bool:
        """A server can lie in any field, so a round is left only when every field agrees."""
        if self._classic:
            return True
        if known.number is not None and view.round is not None and view.round <= known.number:
            return True
        if view.result:
            return view.ply - len(view.result.pushes or ()) <= known.ply
        opened_by = view.ply - 1 if view.phase in (Phase.PLAYING, Phase.CALLING) else view.ply
        return opened_by <= known.ply or view.seal == known.seal

    def _begin(self, new: SealedRound) -> SealedRound:
        self._rounds.append(new)
        if new.in_time:
            self._keep(new)
        return new

    def _extend(self, known: SealedRound, ply: int, number: int | None) -> None:
        known.ply = max(known.ply, ply)
        if number is not None and (known.number is None or number > known.number):
            known.number = number
            if known.in_time:
                self._keep(known)
