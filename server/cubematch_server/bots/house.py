"""A house bot's turn, with `hard` thinking in other processes."""

from cubematch_protocol.board import OPENING_HOLE
from cubematch_protocol.bot import Move
from cubematch_protocol.errors import Code
from cubematch_protocol.view import Phase
from cubematch_server.bots import HOUSE_BOTS
from cubematch_server.bots.pool import Askers, BotPool
from cubematch_server.bots.worker import choose
from cubematch_server.game.game import Game


async def act(game: Game, level: str, pool: BotPool, askers: Askers = ()) -> Game | Code:
    """The game after the bot whose turn it is has acted."""
    seat = game.rounds[-1].turn
    if game.phase is Phase.CALLING:
        return game.call(seat)
    if game.phase is Phase.OPENING:
        return game.push(seat, game.ply, OPENING_HOLE, None)
    return game.push(seat, game.ply, *await _move(game, level, pool, askers))


async def _move(game: Game, level: str, pool: BotPool, askers: Askers) -> Move:
    if level != "hard":
        return choose(HOUSE_BOTS[level], game)
    # A weaker move is better than a game that hangs, on a machine that can start no process.
    return await pool.think(game, askers) or choose(HOUSE_BOTS["medium"], game)
