"""Two 0.1.0 nodes are replaced one at a time while tables play. The chaos run's checker judges."""

import asyncio
import time

import msgspec
import pytest

from tests.chaos.checker import check
from tests.chaos.player import HUNG_SECONDS, Habits
from tests.chaos.records import Run
from tests.chaos.tables import players_of, playing, read_back
from tests.upgrade.fleet import NEW, OLD
from tests.upgrade.players import BY_PLAY, as_released

# Nobody resigns or dawdles, so any ending but the rules' own is the upgrade's doing.
_UNTIMED = Habits(think_seconds=0.3, patience=3)
_TIMED = _UNTIMED._replace(turn_seconds=15)
_POINTS = _UNTIMED._replace(mode="points", think_seconds=0.1)

TABLES = [
    *[_TIMED] * 10,
    *[_UNTIMED._replace(queued=True, turn_seconds=30)] * 8,
    *[_POINTS._replace(queued=True, turn_seconds=30)] * 2,
    *(_TIMED._replace(bot=level) for level in ("easy", "medium", "hard")),
    _POINTS._replace(bot="easy", turn_seconds=15),
    _POINTS._replace(watched=True),
    _UNTIMED._replace(rematches=3),
    _UNTIMED._replace(rematches=3, watched=True),
    _UNTIMED._replace(rematches=3, bot="medium"),
    *[_UNTIMED._replace(rematches=1, listed=True)] * 2,
]


@pytest.mark.timeout(400)
async def test_a_rolling_upgrade_under_load_ends_no_game(fleet):
    nodes = fleet.start(fleet.node(OLD), fleet.node(OLD))
    urls, ports = [node.url for node in nodes], [node.port for node in nodes]
    signalled = []

    async with playing(urls, TABLES, seed=1) as parties:
        for node in nodes:
            await _play_on_both(parties, ports)
            signalled.append(time.time())
            assert await asyncio.to_thread(node.stop) == 0
            await asyncio.to_thread(fleet.node(NEW, port=node.port).start)
        await _play_on_both(parties, ports)

    careers = await read_back(urls, parties)
    tables = [table for party in parties for table in party.tables]
    for table in tables:
        if table.watcher:
            _drop_newer_fields(table.watcher, table.seats[0])
    assert [str(finding) for finding in check(Run(tables, careers, stalls=[]))] == []
    assert {table.final["result"]["reason"] for table in tables} <= BY_PLAY
    assert {fleet.times_counted(one.player, key) for one in careers for key in one.history} == {1}
    for at in signalled:
        struck = [table for table in tables if table.seats[0].came < at < table.seats[0].left]
        assert len(struck) >= len(TABLES) // 2
        assert {table.paired for table in struck} == {True, False}


def _drop_newer_fields(*seats):
    """The checker holds a watcher's views to the seat's, which another version may have sent."""
    for seat in seats:
        frames = [msgspec.json.decode(frame) for frame in seat.frames]
        for frame in frames:
            frame |= {part: as_released(frame[part]) for part in frame.keys() & {"view", "patch"}}
        seat.frames = [msgspec.Raw(msgspec.json.encode(frame)) for frame in frames]


async def _play_on_both(parties, ports):
    """Spread the players over the nodes, and let each push, and a paired game start and end."""
    players = players_of(parties)
    places = [(player, ports[number % 2]) for number, player in enumerate(players)]

    def spread():
        astray = [one for one, port in places if not (one.online and one.steer_to(port))]
        return not astray

    await _until(parties, spread, "the players to spread over the nodes")

    began, before = time.time(), {player: len(player.waits) for player in players}

    def played():
        paired = (table.seats[0] for party in parties for table in party.tables if table.paired)
        pushed = all(len(player.waits) >= pushes + 3 for player, pushes in before.items())
        return pushed and any(seat.left and seat.came > began for seat in paired)

    await _until(parties, played, "play to go on")


async def _until(parties, reached, what):
    """A stuck table ends the wait too, so that the checker can say what became of it."""
    deadline = time.monotonic() + 1.5 * HUNG_SECONDS
    while not (reached() or any(party.leaving for party in parties)):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(0.05)
