"""What to tell a party's player: what comes next, and how they stand."""

from collections.abc import Sequence

from rich.text import Text

from cubematch_client import PartyView, Phase, Standing, View
from cubematch_client._terminal.game.views import counts_in_party
from cubematch_client._terminal.wording.text import (
    Lines,
    bold,
    columns,
    duration,
    phrase,
    pictured,
    terms,
)

LEADERS_SHOWN = 5


def welcome(view: PartyView) -> Lines:
    games, limit = terms(view.mode, view.turn_seconds), duration(view.minutes * 60)
    keys = f"party.welcome.{view.format}", "party.welcome.any"
    yield None
    yield phrase(*keys, code=view.party, count=view.rounds or 0, terms=games, limit=limit)
    yield phrase("party.scoring")


def stage(view: PartyView, you: Standing) -> str | None:
    """What a player with no game is waiting for. None while their game is dealt, or counted."""
    if view.phase == Phase.WAITING:
        return "start"
    if view.phase != Phase.PLAYING:
        return None
    if you.state == "away":
        return "away"
    if view.paused:
        return "paused"
    if you.state == "playing":
        return None
    if view.format == "arena":
        return "opponent"
    if view.starts:
        return None if view.round is None else "next_round"
    if not view.ends:
        return "players"
    return "last_round_ends" if _round(view) == view.rounds else "round_ends"


def outlook(view: PartyView, waiting_for: str, now: int) -> Text:
    return phrase(
        f"party.next.{waiting_for}",
        count=len(view.standings),
        round=_round(view) + 1,
        rounds=view.rounds,
        left=_left(view.starts or view.ends or now, now),
    )


def dealt(view: PartyView, you: Standing, game: View, now: int) -> Lines:
    """What a game that begins is for, and how long it may last."""
    yield None
    if not counts_in_party(game):
        yield bold(phrase("party.sitting_out" if you.state == "sitting_out" else "party.late"))
        return
    if view.rounds:
        yield bold(phrase("party.round", round=_round(view), rounds=view.rounds))
    if view.paused:
        yield phrase("party.paused")
    elif view.ends:
        yield phrase("party.clock", left=_left(view.ends, now))


def score(standings: Sequence[Standing], you: Standing) -> Text:
    return phrase("party.score", count=you.points, place=you.place, players=len(standings))


def table(standings: Sequence[Standing], you: str, *, leaders_only: bool = False) -> list[Text]:
    """Your own line is always among them."""
    rows: list[tuple[object, ...]] = [
        ("", "", *(phrase(f"party.column.{key}") for key in ("points", "games", "lines")))
    ]
    for index, one in enumerate(standings):
        name = bold(phrase("ladder.you", name=pictured(one))) if one.id == you else pictured(one)
        if one.id == you or index < LEADERS_SHOWN or not leaders_only:
            rows.append((f"{one.place:2}.", name, one.points, one.played, one.lines))
    return columns(rows)


def results(standings: Sequence[Standing], you: str, link: str | None) -> Lines:
    yield from (None, bold(phrase("party.over")), *table(standings, you), None)
    for one in standings:
        if one.id == you:
            yield score(standings, one)
            if one.place == 1 and one.points:
                yield bold(phrase("party.won"))
    if link:
        yield phrase("party.results", link=link)


def _round(view: PartyView) -> int:
    """The last round to be dealt, counted from 1."""
    return 0 if view.round is None else view.round + 1


def _left(moment: int, now: int) -> Text:
    seconds = max(1, round((moment - now) / 1000))
    return duration(seconds) if seconds >= 60 else phrase("party.seconds", count=seconds)
