"""Hosting and playing a party on bare wires."""

from tests.support.wire import concede

BRISK = {"party_rest_seconds": 0.05, "bot_pause_seconds": 0.0001}
"""Settings with which a party waits for nothing but its players."""


async def until_party(wire, check=None, **fields):
    """Read until the latest `party` frame has these fields, or passes the check, and give it."""
    party = next((frame for frame in reversed(wire.frames) if frame["type"] == "party"), None)
    while not (
        party
        and all(party.get(name) == value for name, value in fields.items())
        and (check is None or check(party))
    ):
        frame = await wire.receive()
        party = frame if frame["type"] == "party" else party
    return party


async def gather(host, players, format="rounds", **fields):
    """Make a party with these players in it, and give its code."""
    code = (await host.ask("create_party", format=format, **fields))["party"]
    for player in players:
        assert (await player.ask("join_party", party=code))["type"] == "party"
    return code


async def next_game(wire):
    """Wait for a room that is not over, and give its view."""
    return await wire.until(lambda view: view["phase"] != "over")


async def tables(wires):
    """Wait until everyone has a game. Gives the wires of each game between them, by seat."""
    rooms = {}
    for wire in wires:
        await next_game(wire)
        rooms.setdefault(wire.room, []).append(wire)
    pairs = [pair for pair in rooms.values() if len(pair) == 2]
    return [sorted(pair, key=lambda wire: wire.view["seat"]) for pair in pairs]


async def play_round(wires):
    """In each game, whoever comes first among the wires wins. Gives the games."""
    games = await tables(wires)
    for pair in games:
        await concede(*sorted(pair, key=wires.index, reverse=True))
    for wire in set(wires).difference(*games):
        await wire.until(phase="over")
    return games


def line_of(party, wire):
    """A player's own standing."""
    return next(line for line in party["standings"] if line.get("id") == wire.player["id"])


def points(party, wires):
    return [line_of(party, wire)["points"] for wire in wires]
