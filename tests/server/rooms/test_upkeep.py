import asyncio

from structlog.testing import capture_logs

from cubematch_server.game.game import Game
from cubematch_server.hosting.open_store import in_process
from cubematch_server.rooms.keeper import Keeper
from cubematch_server.rooms.room import Occupant, Origin, Room
from cubematch_server.runtime.leases import Leases
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.settings import Settings
from cubematch_server.store.store import Store
from tests.support.processes import eventually


async def test_a_room_that_raises_is_logged_once_and_stays_due():
    async def broken_settle(room):
        raised.set()
        raise KeyError(room.code)

    raised = asyncio.Event()
    room = Room(
        "222222", "", Game("classic", 0).abort(), (Occupant("p", "", ""),), Origin(0), None, 1
    )
    async with Store(in_process(), timeout=20) as store:
        keeper = Keeper(store, Leases(store, 1000), Settings(), broken_settle)
        await keeper.records.swap(room.code, None, room)
        with capture_logs() as logged:
            for _ in range(5):
                keeper.tend(room.code)
                await raised.wait()
            await keeper.stop(grace=20)

        assert [(entry["event"], entry["room"]) for entry in logged] == [
            ("bug while tending a room", room.code)
        ]
        assert await store.due(1) == [("room", room.code)]


async def test_a_room_that_is_due_by_an_old_setting_gets_its_new_time(start_node, connect, redis):
    old = start_node(idle_room_seconds=2)
    await (await connect(old)).ask("create")
    old.kill()
    [due] = redis.client.keys("*:due")
    [(room, first)] = redis.client.zrange(due, 0, 0, withscores=True)

    start_node(idle_room_seconds=3600)

    eventually(lambda: redis.client.zscore(due, room) > first + 3_000_000)


async def test_visits_do_not_keep_a_finished_room_alive(start_node, connect, redis):
    me = await connect(start_node())
    await me.ask("create")
    await me.ask("resign", room=me.room)
    eventually(lambda: not redis.client.keys("*:due"))
    [key] = redis.client.keys("*:room:*")
    expires = redis.client.pexpiretime(key)
    await me.ask("leave", room=me.room)
    eventually(lambda: redis.client.pttl(key) < 86_400_000 - 2000)

    await me.ask("join", room=me.room)

    assert abs(redis.client.pexpiretime(key) - expires) < 1000


async def test_a_loop_that_a_bug_ends_is_started_again():
    async def loop():
        starts.put_nowait(None)
        raise KeyError

    starts, tasks = asyncio.Queue(), TaskPool()
    with capture_logs() as logged:
        tasks.keep(loop)
        await starts.get()
        await starts.get()
        await tasks.stop()

    assert logged[0]["event"] == "bug in a background loop"
