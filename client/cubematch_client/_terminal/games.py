"""`cubematch games`: your unfinished games, with those that wait for you first."""

from collections.abc import Sequence
from contextlib import aclosing

from rich.text import Text

from cubematch_client import Client, LiveGame, Phase, Refused
from cubematch_client._terminal.signing_in import sign_in
from cubematch_client._terminal.text import bold, columns, phrase, pictured, terms
from cubematch_client._terminal.visit import TOO_NEW, Visit


async def games(visit: Visit, live: bool) -> None:
    client, shown = await sign_in(visit), None
    await visit.learn_theme()
    try:
        async with aclosing(client.games()) as lists:
            async for unfinished in lists:
                if unfinished != shown:
                    shown = unfinished
                    ordered = sorted(unfinished, key=_urgency)
                    _show(visit, [_summary(game, client) for game in ordered])
                if not live:
                    return
    except Refused as refused:
        if refused.code not in TOO_NEW:
            raise
        _show(visit, [(code,) for code in client.unfinished])
        if client.unfinished or live:
            visit.screen.say("games.codes_only")


def _show(visit: Visit, rows: Sequence[tuple[object, ...]]) -> None:
    screen = visit.screen
    if not rows:
        screen.show(None, phrase("games.none", command=visit.hint("play")))
        return
    screen.show(None, bold(phrase("games.title", count=len(rows))), *columns(rows))
    screen.say("games.resume", link=visit.address.invite(str(rows[0][0])))


def _urgency(game: LiveGame) -> tuple[bool, bool, bool, int]:
    against_bot = game.opponent is not None and game.opponent.bot is not None
    return game.turn != game.seat, against_bot, game.deadline is None, -game.moved


def _summary(game: LiveGame, client: Client) -> tuple[object, ...]:
    nobody = phrase("games.open_table" if game.listed else "games.invitation")
    opponent = pictured(game.opponent) if game.opponent else nobody
    return game.room, opponent, _status(game, client.now()), terms(game.mode, game.turn_seconds)


def _status(game: LiveGame, now: int) -> Text:
    if game.turn is None:
        return phrase("games.waiting" if game.phase == Phase.WAITING else "games.between")
    turn = bold(phrase("games.yours")) if game.turn == game.seat else phrase("games.theirs")
    if game.deadline is None:
        return turn
    return phrase("games.timed", turn=turn, seconds=max(0, round((game.deadline - now) / 1000)))
