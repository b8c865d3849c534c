"""`cubematch games`: your unfinished games, with those that wait for you first."""

from collections.abc import Sequence
from contextlib import aclosing

from rich.text import Text

from cubematch_client import Client, LiveGame, Phase, Refused
from cubematch_client._terminal.session import TOO_NEW, Session
from cubematch_client._terminal.signing_in import sign_in
from cubematch_client._terminal.wording.text import (
    bold,
    columns,
    duration,
    phrase,
    pictured,
    terms_of,
)


async def games(session: Session, live: bool) -> None:
    client, shown = await sign_in(session), None
    await session.learn_theme()
    try:
        async with aclosing(client.games()) as lists:
            async for unfinished in lists:
                if unfinished != shown:
                    _show_all(session, client, shown := unfinished)
                if not live:
                    return
    except Refused as refused:
        if refused.code not in TOO_NEW:
            raise
        if session.screen.as_json:
            session.screen.dump(games=[{"room": code} for code in client.unfinished])
        else:
            _show(session, [(code,) for code in client.unfinished])
        if client.unfinished or live:
            session.screen.say("games.codes_only")


async def unfinished_games(client: Client) -> tuple[LiveGame, ...]:
    """The list as it is now, challenges included. It is empty if the server is too old for it."""
    try:
        async with aclosing(client.games()) as lists:
            return await anext(lists)
    except Refused as refused:
        if refused.code not in TOO_NEW:
            raise
        return ()


def show_answers(session: Session, code: str) -> None:
    """How to accept a challenge, and how to decline it."""
    session.screen.say("challenge.answers", link=session.address.invite(code))


def _show_all(session: Session, client: Client, unfinished: Sequence[LiveGame]) -> None:
    if session.screen.as_json:
        session.screen.dump(games=unfinished)
        return
    _show_challenges(session, [game for game in unfinished if game.invited])
    own = sorted((game for game in unfinished if not game.invited), key=_urgency)
    _show(session, [_summary(game, client) for game in own])


def _show_challenges(session: Session, challenges: Sequence[LiveGame]) -> None:
    if challenges:
        rows = [(game.room, _opponent(game), terms_of(game)) for game in challenges]
        session.screen.show(None, bold(phrase("challenge.title", count=len(rows))), *columns(rows))
        show_answers(session, challenges[0].room)


def _show(session: Session, rows: Sequence[tuple[object, ...]]) -> None:
    screen = session.screen
    if not rows:
        screen.show(None, phrase("games.none", command=session.with_server("play")))
        return
    screen.show(None, bold(phrase("games.title", count=len(rows))), *columns(rows))
    screen.say("games.resume", link=session.address.invite(str(rows[0][0])))


def _urgency(game: LiveGame) -> tuple[bool, bool, bool, int]:
    against_bot = game.opponent is not None and game.opponent.bot is not None
    return game.turn != game.seat, against_bot, game.deadline is None, -game.moved


def _summary(game: LiveGame, client: Client) -> tuple[object, ...]:
    kind = phrase("games.party", terms=terms_of(game)) if game.party else terms_of(game)
    return game.room, _opponent(game), _status(game, client.now()), kind


def _opponent(game: LiveGame) -> Text:
    if game.opponent:
        return pictured(game.opponent)
    return phrase("games.open_table" if game.listed else "games.invitation")


def _status(game: LiveGame, now: int) -> Text:
    if game.phase == Phase.WAITING:
        return phrase("games.challenged" if game.opponent else "games.waiting")
    if game.turn is None:
        return phrase("games.between")
    turn = bold(phrase("games.yours")) if game.turn == game.seat else phrase("games.theirs")
    if game.deadline is None:
        return turn
    seconds = max(0, round((game.deadline - now) / 1000))
    if game.turn_days and game.phase != Phase.CALLING:
        return phrase("games.slow", turn=turn, left=duration(seconds))
    return phrase("games.timed", turn=turn, seconds=seconds)
