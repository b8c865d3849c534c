"""A house bot's turn."""

import asyncio
from functools import lru_cache

from cubematch_protocol.board import OPENING_HOLE
from cubematch_protocol.bot import Move
from cubematch_protocol.errors import Code
from cubematch_protocol.view import Phase
from cubematch_server.bots import HOUSE_BOTS
from cubematch_server.bots.pool import BotPool
from cubematch_server.bots.worker import choose
from cubematch_server.game.game import Game


async def act(game: Game, level: str) -> Game | Code:
    """The game after the bot whose turn it is has acted."""
    seat = game.rounds[-1].turn
    if game.phase is Phase.CALLING:
        return game.call(seat)
    if game.phase is Phase.OPENING:
        return game.push(seat, game.ply, OPENING_HOLE, None)
    return game.push(seat, game.ply, *await _move(game, level))


async def _move(game: Game, level: str) -> Move:
    if level != "hard":
        return choose(HOUSE_BOTS[level], game)
    # A weaker move is better than a game that hangs, on a machine that can start no process.
    move = await _thinkers(asyncio.get_running_loop()).think(game)
    return move or choose(HOUSE_BOTS["medium"], game)


@lru_cache(maxsize=1)
def _thinkers(_loop: asyncio.AbstractEventLoop) -> BotPool:
    return BotPool()
