"""The kit's side of a game: the room, and the seat opposite the client."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from cubematch_protocol import frames, requests
from cubematch_protocol.bot import Move
from cubematch_protocol.fields import Mode, Starter
from cubematch_protocol.view import Phase
from cubematch_server.game.game import Game
from cubematch_server.tools.conform import tactics
from cubematch_server.tools.conform.fault import Entrance, Json
from cubematch_server.tools.conform.private_node import Player, PrivateNode


class Seating(NamedTuple):
    """What the client finds when it joins."""

    seat: int = 1
    starter: Starter = "guest"
    mode: Mode = "classic"
    nearly_won: bool = False
    """The game is under way, and the kit's next push gives the client a line."""
    by: Entrance = "room"
    """With `queue` or `party`, there is no room yet, and the server chooses the other fields."""


class Opponent:
    def __init__(self, node: PrivateNode, player: Player, seat: int) -> None:
        self.seat = seat
        self.room = self.party = ""
        self.client_token: str | None = None
        """If the kit took the client's seat in advance: the token of the player who holds it."""
        self._node = node
        self._player = player
        self._planned: Move | None = None

    def seats_the_kit(self, view: Json) -> bool:
        return any(seated["id"] == self._player.id for seated in view["players"])

    async def game(self) -> Game:
        return await self._node.game(self.room)

    async def join(self) -> None:
        await self._player.ask(requests.Join(room=self.room), frames.Room)

    async def act(self, game: Game, tactic: tactics.Tactic) -> None:
        if game.phase is Phase.CALLING:
            await self._player.ask(requests.Match(room=self.room), frames.Reveal)
        else:
            move, self._planned = self._planned or tactic(game), None
            await self._push(self._player, game.ply, move)

    async def resign(self) -> None:
        await self._player.ask(requests.Resign(room=self.room), frames.Reveal)

    async def rematch(self) -> None:
        await self._player.ask(requests.Rematch(room=self.room), frames.Change)

    async def decline_rematch(self) -> None:
        await self._player.ask(requests.Decline(room=self.room, offer="rematch"), frames.Change)

    async def queue(self, like: Json) -> None:
        """For whichever game the client's request asks for."""
        mode, seconds = like.get("mode"), like.get("turn_seconds")
        queue = requests.Queue(mode=mode, turn_seconds=seconds, bots=True)
        await self._player.ask(queue, frames.Ok)

    async def open_party(self) -> None:
        create = requests.CreateParty(format="rounds", rounds=2, minutes=120, turn_seconds=600)
        self.party = (await self._player.ask(create, frames.Party)).party
        await self._player.ask(requests.JoinParty(party=self.party), frames.Party)

    async def start_party(self) -> None:
        await self._player.ask(requests.StartParty(party=self.party), frames.Party)

    async def end_party(self) -> None:
        await self._player.ask(requests.EndParty(party=self.party), frames.Party)

    async def create_room(self, seating: Seating) -> None:
        create = requests.Create(starter=seating.starter, mode=seating.mode)
        if seating.seat == 0:
            async with self._node.player() as stand_in:
                self.room = (await stand_in.ask(create, frames.Room)).room
                self.client_token = stand_in.token
            return
        self.room = (await self._player.ask(create, frames.Room)).room
        if seating.nearly_won:
            async with self._node.player() as stand_in:
                await self._lead_up(stand_in)
                self.client_token = stand_in.token

    async def _lead_up(self, stand_in: Player) -> None:
        """A client could dodge a line for ever, so the kit makes its earlier pushes for it."""
        await stand_in.ask(requests.Join(room=self.room), frames.Room)
        game = await self.game()
        *moves, self._planned = tactics.lead_up(game, 1 - self.seat)
        for ply, move in enumerate(moves):
            ours = (game.starter + ply) % 2 == self.seat
            await self._push(self._player if ours else stand_in, ply, move)

    async def _push(self, player: Player, ply: int, move: Move) -> None:
        push = requests.Push(room=self.room, ply=ply, hole=move.hole, face=move.face)
        await player.ask(push, frames.Change)


@asynccontextmanager
async def seated_opponent(node: PrivateNode, seating: Seating) -> AsyncIterator[Opponent]:
    async with node.player() as player:
        opponent = Opponent(node, player, 1 - seating.seat)
        if seating.by == "room":
            await opponent.create_room(seating)
        elif seating.by == "party":
            await opponent.open_party()
        yield opponent
        if seating.by == "queue":
            # That ends any game, which would keep a client that stores its token out of the queue.
            await player.ask(requests.Forget(), frames.Ok)
