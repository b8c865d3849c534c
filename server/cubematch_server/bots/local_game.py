"""A game with no server and no clock, as the arena and the learning environment play it."""

from random import Random
from typing import NamedTuple

from cubematch_protocol.board import OPENING_HOLE
from cubematch_protocol.bot import Bot, Move, legal_moves
from cubematch_protocol.errors import Code, CubematchError
from cubematch_protocol.fields import Mode
from cubematch_protocol.view import Phase, View
from cubematch_server.game.deal import deal
from cubematch_server.game.game import Game
from cubematch_server.game.view import view


class Foul(CubematchError):
    """A bot gave something that is not a legal push."""


class LocalGame(NamedTuple):
    """It is always over, or waiting for a push: the deal, the opening and the call are made."""

    game: Game
    views: tuple[tuple[View, ...], tuple[View, ...]]
    """By seat, the views of the latest round."""

    @classmethod
    def start(cls, mode: Mode, starter: int, dealer: Random) -> "LocalGame":
        return cls(Game(mode, starter), ((), ()))._next_round(dealer)

    def push(self, move: Move, dealer: Random) -> "LocalGame | Code":
        """A push by the seat on turn."""
        game = self.game.push(self.game.rounds[-1].turn, self.game.ply, *move)
        if isinstance(game, Code):
            return game
        if game.phase is Phase.CALLING:
            game = game.call(game.rounds[-1].turn)
            assert isinstance(game, Game), "the seat on turn has a line"
        after = self._showing(game)
        return after._next_round(dealer) if game.phase is Phase.BETWEEN else after

    def ask(self, name: str, bot: Bot, chance: Random, dealer: Random) -> "LocalGame":
        """A push by the bot on turn, which is given only its seat's views."""
        seat = self.game.rounds[-1].turn
        move = bot(self.views[seat], chance)
        # A fresh view, since the bot could have changed the board of its own.
        if move not in legal_moves(view(self.game, seat)):
            raise Foul(
                f"{name} gave {move!r} at ply {self.game.ply},"
                " which is not one of legal_moves(views[-1])."
            )
        return self._legal(move, dealer)

    def _next_round(self, dealer: Random) -> "LocalGame":
        dealt = LocalGame(self.game, ((), ()))._showing(self.game.deal(deal(dealer)))
        return dealt._legal(Move(OPENING_HOLE), dealer)

    def _legal(self, move: Move, dealer: Random) -> "LocalGame":
        after = self.push(move, dealer)
        assert isinstance(after, LocalGame), "the view offers only what the rules allow"
        return after

    def _showing(self, game: Game) -> "LocalGame":
        first, second = self.views
        return LocalGame(game, ((*first, view(game, 0)), (*second, view(game, 1))))
