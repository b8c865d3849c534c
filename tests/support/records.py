"""Stored values, made by hand for tests of the pure steps. Times are small numbers."""

from random import Random

from msgspec.structs import replace

from cubematch_protocol.view import Phase, Reason
from cubematch_server.game.deal import deal
from cubematch_server.game.game import Game
from cubematch_server.matchmaking.queue import Ticket
from cubematch_server.rooms.parts import Presence
from cubematch_server.rooms.room import Occupant, Origin, Room
from cubematch_server.rooms.skill import Skill
from cubematch_server.runtime.live_nodes import Lease, LiveNodes
from tests.support.games import scripted

ANN, BOB = Occupant("ann", "Ann", "key of ann"), Occupant("bob", "Bob", "key of bob")
BOT = Occupant("bot_easy", "Easy Bot", "key of the bot", "easy")


def game_in(phase, pushes=2):
    """Seat 0 is to act, unless `pushes` is odd. In `over`, seat 0 has resigned."""
    game = Game("points" if phase == Phase.BETWEEN else "classic", 0)
    if phase == Phase.WAITING:
        return game
    if phase == Phase.OPENING:
        return game.deal(deal(Random(0)))
    setup, moves = scripted("match")
    game = game.deal(setup)
    for move in moves if phase in (Phase.CALLING, Phase.BETWEEN) else moves[:pushes]:
        game = game.push(game.turn, game.ply, *move)
    if phase == Phase.BETWEEN:
        return game.call(0)
    return game.forfeit(0, Reason.RESIGN) if phase == Phase.OVER else game


def room_in(phase, pushes=2, on=None, **fields):
    """`on` says which seats each node has, as {"node": (0, 1)}."""
    occupants = (ANN,) if phase == Phase.WAITING else (ANN, BOB)
    room = Room("222222", "replay", game_in(phase, pushes), occupants, Origin.INVITED, None, 0)
    present = tuple(Presence(node, seats, 0) for node, seats in (on or {}).items())
    return replace(room, present=present, **fields)


def nodes_at(now, **leases):
    """The list of live nodes that "me" has. A lease is its `(beat, since)`."""
    return LiveNodes("me", now, {node: Lease(*lease) for node, lease in leases.items()})


def ticket(
    name, rating=1500, since=0, mode="classic", bot=False, takes_bots=False, node="n", at=None
):
    skill = Skill(25 + (rating - 1500) / 40)
    at = since if at is None else at
    return Ticket(name, name, name, node, mode, 30, skill, bot, takes_bots, at, since)
