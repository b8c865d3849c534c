"""Challenges: what to say of one that waits, and `cubematch decline`."""

from collections.abc import Sequence
from contextlib import aclosing

from cubematch_client import Client, LiveGame, Phase, Room, View
from cubematch_client._terminal.commands.games import show_answers, unfinished_games
from cubematch_client._terminal.exits import Failed
from cubematch_client._terminal.game import views
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.signing_in import sign_in
from cubematch_client._terminal.wording.text import bold, known_as, phrase, terms_of


def tell_of_theirs(session: Session, games: Sequence[LiveGame]) -> None:
    match [game for game in games if game.invited]:
        case [game] if game.opponent:
            name = known_as(game.opponent)
            session.screen.show(bold(phrase("challenge.theirs", name=name, terms=terms_of(game))))
            show_answers(session, game.room)
        case [_, *_] as several:
            session.screen.say(
                "challenge.several", count=len(several), command=session.with_server("games")
            )


async def tell_as_they_come(session: Session, client: Client) -> None:
    """For a player who is between games. During a game, each push would bring a new list."""
    told: set[str] = set()
    async with aclosing(client.games()) as lists:
        async for games in lists:
            with session.screen.interruption():
                tell_of_theirs(session, [game for game in games if game.room not in told])
            told = {game.room for game in games}


async def tell_of_mine(session: Session, client: Client, room: Room) -> None:
    """A waiting view has only the other player's id, so their name comes from the list of games."""
    game = await _game(client, room.code)
    if game and game.opponent and game.phase == Phase.WAITING:
        key = "challenge.mine_to_bot" if game.opponent.bot else "challenge.mine"
        told = phrase(key, name=known_as(game.opponent), terms=terms_of(game))
        session.screen.show(None, told, None)


def tell_of_crossing(session: Session, view: View) -> None:
    session.screen.say("challenge.crossed", name=views.opponent_name(view), terms=terms_of(view))


async def decline(session: Session, typed: str) -> None:
    code = session.read_code(typed)
    client = await sign_in(session)
    game = await _game(client, code)
    if not (game and game.opponent):
        raise Failed(phrase("challenge.none", code=code, command=session.with_server("games")))
    await client.decline_challenge(code)
    if (left := await _game(client, code)) and left.phase != Phase.WAITING:
        raise Failed(phrase("challenge.begun", link=session.address.invite(code)))
    key = "challenge.declined" if game.invited else "challenge.withdrawn"
    session.screen.say(key, name=known_as(game.opponent))


async def _game(client: Client, code: str) -> LiveGame | None:
    return next((game for game in await unfinished_games(client) if game.room == code), None)
