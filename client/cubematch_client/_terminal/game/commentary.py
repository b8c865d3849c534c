"""A game told to someone who is not playing it: a watcher, or the viewer of a replay."""

from collections.abc import Sequence

from rich.text import Text

from cubematch_client import Reason
from cubematch_client._terminal.wording.text import bold, face, faces, phrase
from cubematch_protocol.board import Pair

Names = Sequence[str]
"""By seat."""


def call(names: Names, caller: int, character: int) -> Text:
    return bold(phrase("they_called", name=names[caller], face=face(character)))


def cards(names: Names, pairs: tuple[Pair, Pair]) -> list[Text]:
    return [phrase("their_cards", name=names[seat], faces=faces(pairs[seat])) for seat in (0, 1)]


def score(names: Names, points: Pair) -> Text:
    return phrase("told.score", first=names[0], second=names[1], one=points[0], other=points[1])


def round_verdict(names: Names, reason: str, winner: int | None) -> Text:
    if winner is None:
        return phrase("round.drawn")
    key = "told.round_stolen" if reason == Reason.STEAL else "told.round_won"
    return phrase(key, name=names[winner])


def abort(names: Names, cause: str, by: int | None) -> Text:
    name = "" if by is None else names[by]
    return bold(phrase(f"aborted.{cause}.theirs", "nobody_won.aborted", name=name))


def verdict(names: Names, reason: str, winner: int | None) -> Text:
    if winner is None:
        return bold(phrase(f"nobody_won.{reason}", "nobody_won.other"))
    keys = f"told.won.{reason}", "told.won.other"
    return bold(phrase(*keys, name=names[winner], loser=names[1 - winner]))
