"""A seeded game, played through the server's own steps and frames on a made-up clock."""

import json
from random import Random

from msgspec.structs import replace

from cubematch_protocol import VERSION, frames, requests
from cubematch_protocol.bot import Move, legal_moves
from cubematch_protocol.codec import encode
from cubematch_protocol.errors import Code
from cubematch_protocol.fields import Mode
from cubematch_protocol.view import Phase, Reason
from cubematch_server.game.game import Game
from cubematch_server.rooms import forfeits, steps, timers
from cubematch_server.rooms.changes import change_between
from cubematch_server.rooms.parts import Presence
from cubematch_server.rooms.room import Occupant, Origin, Room
from cubematch_server.rooms.viewers import Viewpoint
from cubematch_server.runtime.live_nodes import LiveNodes
from cubematch_server.settings import Settings

from . import plots
from .schema import Json

CODE = "K7QM2X"

_START_MS = 1_800_000_000_000
_THINKING_MS = 1500
_SETTINGS = Settings()
_PLAYERS = (
    Occupant("p_host00000000", "Brave Otter", f"{CODE}watchHost0000000"),
    Occupant("p_guest0000000", "Sunny Lynx", f"{CODE}watchGuest000000"),
)


class Tape:
    """One seat's connection, which writes down what passes over it."""

    def __init__(self) -> None:
        self.steps: list[Json] = []
        self._asked = 0

    def ask(self, request: requests.Request) -> "Tape":
        self._asked += 1
        self.steps.append({"send": json.loads(encode(replace(request, id=self._asked)))})
        return self

    def reply(self, frame: frames.Frame) -> None:
        self.send(encode(replace(frame, re=self._asked)))

    def send(self, frame: bytes) -> None:
        self.steps.append({"receive": json.loads(frame)})


class Recording:
    """The host has made a room and starts, and the guest has joined it."""

    def __init__(self, mode: Mode, chance: Random, turn_seconds: int | None = None) -> None:
        self.tapes = Tape(), Tape()
        self._chance = chance
        self._now = _START_MS
        self._entered: list[int] = []
        self.room = Room(
            code=CODE,
            replay_key=f"{CODE}replay0000000000",
            game=Game(mode, starter=0),
            occupants=_PLAYERS[:1],
            origin=Origin.INVITED,
            turn_ms=turn_seconds and turn_seconds * 1000,
            moved=self._now,
            present=(Presence("node", (0,), self._now),),
        )
        self._enter(0, requests.Create(starter="host", mode=mode, turn_seconds=turn_seconds))
        dealt = steps.seated(self.room, _PLAYERS[1], self._now, _SETTINGS, chance)
        self._commit(replace(dealt, present=(Presence("node", (0, 1), self._now),)))
        self._enter(1, requests.Join(room=CODE))

    def play_round(self, plotter: plots.Plotter) -> bool:
        """Push to the plot's ending and call any line. False if no way there was found."""
        game = self.room.game
        moves = plots.pushes(game, plotter(game.rounds[-1].setup), self._chance)
        for move in moves or ():
            self.push(move)
        if (seat := self.room.game.turn) is not None and moves:
            request = requests.Match(room=CODE, ply=self.room.game.ply)
            self._act(seat, request, self.room.game.call(seat, request.ply))
        return moves is not None

    def push(self, move: Move) -> None:
        game = self.room.game
        assert game.turn is not None
        request = requests.Push(room=CODE, ply=game.ply, hole=move.hole, face=move.face)
        self._act(game.turn, request, game.push(game.turn, game.ply, *move))

    def resign(self, seat: int) -> None:
        self._now += _THINKING_MS
        nodes = LiveNodes(me="node", taken=self._now, leases={})
        ended = forfeits.forfeit(self.room, seat, Reason.RESIGN, nodes, self._now, _SETTINGS)
        self._commit(ended, self.tapes[seat].ask(requests.Resign(room=CODE)))

    def sit_out_the_pause(self) -> None:
        assert self.room.game.phase is Phase.BETWEEN and self.room.deadline
        self._now = self.room.deadline
        nodes = LiveNodes(me="node", taken=self._now, leases={})
        self._commit(timers.expire(self.room, nodes, self._now, _SETTINGS, self._chance))

    def _enter(self, seat: int, request: requests.Request) -> None:
        tape, player = self.tapes[seat], _PLAYERS[seat]
        welcome = frames.Welcome(
            protocol=VERSION,
            player=frames.Player(id=player.id, name=player.name, generated=player.generated),
            token=f"{player.id}.{'0' * 32}",
            rooms=(),
            now=self._now,
        )
        tape.ask(requests.Hello(protocols=(VERSION,))).reply(welcome)
        tape.ask(request).reply(Viewpoint(seat, player.id).snapshot(self.room, self._now))
        self._entered.append(seat)
        self._note_view(seat)

    def _act(self, seat: int, request: requests.Request, game: Game | Code) -> None:
        self._now += _THINKING_MS
        self._commit(
            steps.play(self.room, game, self._now, _SETTINGS), self.tapes[seat].ask(request)
        )

    def _commit(self, stepped: Room | Code, mover: Tape | None = None) -> None:
        assert isinstance(stepped, Room), stepped
        before, self.room = self.room, replace(stepped, seq=self.room.seq + 1)
        change = change_between(before, self.room)
        assert change, "every recorded step shows"
        for seat in self._entered:
            tape, frame = self.tapes[seat], change.frame(self.room, seat)
            tape.reply(frame) if tape is mover else tape.send(encode(frame))
            self._note_view(seat)

    def _note_view(self, seat: int) -> None:
        """The expected view comes from the rules, never from applying the patch under test."""
        view = self.room.views()[seat]
        expected = {"view": json.loads(encode(view)), "legal_pushes": len(legal_moves(view))}
        self.tapes[seat].steps[-1].update(expected)
