"""Challenges: what to say of one that waits, and `cubematch decline`."""

from collections.abc import Sequence

from cubematch_client import Client, LiveGame, Phase, Room, View
from cubematch_client._terminal import story
from cubematch_client._terminal.exits import Failed
from cubematch_client._terminal.games import show_answers, unfinished_games
from cubematch_client._terminal.signing_in import sign_in
from cubematch_client._terminal.text import bold, known_as, phrase, terms_of
from cubematch_client._terminal.visit import Visit


def tell_of_theirs(visit: Visit, games: Sequence[LiveGame]) -> None:
    match [game for game in games if game.invited]:
        case [game] if game.opponent:
            name = known_as(game.opponent)
            visit.screen.show(bold(phrase("challenge.theirs", name=name, terms=terms_of(game))))
            show_answers(visit, game.room)
        case [_, *_] as several:
            visit.screen.say("challenge.several", count=len(several), command=visit.hint("games"))


async def tell_of_mine(visit: Visit, client: Client, room: Room) -> None:
    """A waiting view has only the other player's id, so their name comes from the list of games."""
    game = await _game(client, room.code)
    if game and game.opponent and game.phase == Phase.WAITING:
        key = "challenge.mine_to_bot" if game.opponent.bot else "challenge.mine"
        told = phrase(key, name=known_as(game.opponent), terms=terms_of(game))
        visit.screen.show(None, told, None)


def tell_of_crossing(visit: Visit, view: View) -> None:
    visit.screen.say("challenge.crossed", name=story.opponent_name(view), terms=terms_of(view))


async def decline(visit: Visit, typed: str) -> None:
    code = visit.read_code(typed)
    client = await sign_in(visit)
    game = await _game(client, code)
    if not (game and game.opponent):
        raise Failed(phrase("challenge.none", code=code, command=visit.hint("games")))
    await client.decline_challenge(code)
    if (left := await _game(client, code)) and left.phase != Phase.WAITING:
        raise Failed(phrase("challenge.begun", link=visit.address.invite(code)))
    key = "challenge.declined" if game.invited else "challenge.withdrawn"
    visit.screen.say(key, name=known_as(game.opponent))


async def _game(client: Client, code: str) -> LiveGame | None:
    return next((game for game in await unfinished_games(client) if game.room == code), None)
