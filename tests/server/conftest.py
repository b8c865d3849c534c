import pytest

from cubematch_server.hosting.open_store import in_process
from cubematch_server.store.connection import Source
from cubematch_server.store.store import Store
from tests.support.friends import beat
from tests.support.games import scripted
from tests.support.processes import Node
from tests.support.wire import play


@pytest.fixture
def paired(connect):
    """Queue two players, new ones unless given, and give their wires by seat, in the same room."""

    async def pair(node, wires=None, **wish):
        wires = wires or [await connect(node), await connect(node)]
        for wire in wires:
            wire.room = None
            assert (await wire.ask("queue", **wish))["type"] == "ok"
        for wire in wires:
            await wire.until(phase="opening")
        assert wires[0].room == wires[1].room
        return sorted(wires, key=lambda wire: wire.view["seat"])

    return pair


@pytest.fixture
def finished(table):
    """Play an invited game to its reveal, and give the host and the guest."""

    async def finish(node, ending="match"):
        setup, moves = scripted(ending)
        seats = await table(node, setup=setup)
        await play(seats, moves)
        await seats[0].ask("match", room=seats[0].room)
        await seats[1].until(phase="over")
        return seats

    return finish


@pytest.fixture
def befriended(connect):
    """Give Ola and Jan, who have played once. Ola won."""

    async def befriend(node, other_node=None):
        ola, jan = await connect(node, name="Ola"), await connect(other_node or node, name="Jan")
        await beat(ola, jan)
        return ola, jan

    return befriend


@pytest.fixture(params=["redis", "in-process"])
def source(request):
    """Each kind of store that runs different code underneath."""
    if request.param == "redis":
        return Source.at(request.getfixturevalue("redis").url)
    return in_process()


@pytest.fixture
async def store(source):
    async with Store(source, timeout=20) as store:
        yield store


@pytest.fixture
def impatient_node(own, redis):
    """Start a node on which a player counts as absent after a second, not half a minute."""
    return lambda: own(Node, redis.url, env={"RIGGED_ABSENCE_MS": "1000"})
