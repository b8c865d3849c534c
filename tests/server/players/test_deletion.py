"""Deletion is final, whatever else is under way."""

import asyncio
import signal

import pytest
from msgspec.structs import replace

from cubematch_server.hosting.copying import copy_out
from cubematch_server.players.player import PROVISIONAL_GAMES
from cubematch_server.rooms.room import Origin
from cubematch_server.rooms.skill import Skill
from cubematch_server.services import Services
from tests.support.processes import PATIENCE, Node, eventually
from tests.support.records import ANN, BOB, BOT, room_in
from tests.support.stores import runtime_on
from tests.support.wire import concede


@pytest.fixture
async def services(store):
    runtime = runtime_on(store)
    await runtime.leases.beat()
    return Services(runtime)


async def finished_room(services, opponent):
    """A rated game that puts its people on the ladder, or a game against a house bot."""
    occupants = []
    for one in (ANN, opponent):
        if not one.level:
            player, _ = await services.players.create_guest(None, bot=False)
            await services.players.change(
                player.id,
                lambda new: replace(new.seated("222222", 0), rated_games=PROVISIONAL_GAMES),
            )
            one = replace(one, id=player.id, skill=None if opponent.level else Skill())
        occupants.append(one)
    room = room_in("over", occupants=tuple(occupants), origin=Origin.PAIRED)
    await services.cache.records.swap(room.code, None, room)
    return room


async def kinds_that_name(store, player):
    """A room keeps its occupants until it expires."""
    kinds = {entry.kind async for entry in copy_out(store) if player.encode() in entry.value}
    return sorted(kinds - {"room"})


@pytest.mark.parametrize("opponent", [BOB, BOT], ids=["a person", "a house bot"])
async def test_an_ending_that_is_saved_again_brings_nobody_back(store, services, opponent):
    room = await finished_room(services, opponent)
    leaver = room.occupants[0].id
    await services.endings.settle(room)
    assert "game" in await kinds_that_name(store, leaver)

    await services.deletion.delete(leaver)
    await services.endings.settle(room)

    assert await kinds_that_name(store, leaver) == []
    games = [entry async for entry in copy_out(store) if entry.kind == "game"]
    assert len(games) == (opponent is BOB)


@pytest.mark.parametrize("kind", ["game", "player", "ladder"])
async def test_a_deletion_just_before_any_write_of_an_ending_is_final(
    store, services, monkeypatch, kind
):
    def stall_once(shard, key, arguments, then):
        if f":{kind}:" in key and not stalled.done():
            stalled.set_result((shard, key, arguments, then))
        else:
            swap(shard, key, arguments, then)

    room = await finished_room(services, BOB)
    swap, stalled = store.swap, asyncio.Future()
    monkeypatch.setattr(store, "swap", stall_once)
    settling = asyncio.create_task(services.endings.settle(room))
    write = await stalled

    for one in room.occupants:
        await services.deletion.delete(one.id)
    swap(*write)
    await settling

    assert [await kinds_that_name(store, one.id) for one in room.occupants] == [[], []]


async def test_a_deletion_just_before_a_room_is_made_leaves_nobody_waiting_in_it(
    services, monkeypatch
):
    async def delete_and_create(*arguments):
        await services.deletion.delete(leaver.id)
        return await create(*arguments)

    finished, create = await finished_room(services, BOB), services.rooms.create
    leaver = finished.occupants[0]
    monkeypatch.setattr(services.rooms, "create", delete_and_create)

    code = (await services.rematches.make_room(finished)).code

    room = await services.rooms.read(code)
    assert room.over
    await services.endings.settle(room)
    assert (await services.rooms.read(code)).occupants[0].deleted


async def test_another_node_finishes_a_deletion_whose_node_dies(
    own, redis, start_node, table, connect
):
    doomed, heir = own(Node, redis.url, script="dying_node.py"), start_node()
    me, friend = await table(doomed, heir)
    await concede(me, friend)
    eventually(lambda: not redis.client.keys("*:due"))
    tab = await connect(heir, token=me.token)
    (doomed.folder / "die-after").write_text("player 1")

    await me.send("forget")

    assert await asyncio.to_thread(doomed.process.wait, PATIENCE) == -signal.SIGKILL
    assert await tab.close_code() == 1000
    eventually(lambda: not redis.client.keys(f"*:player:{me.player['id']}"))
    [game] = redis.client.mget(redis.client.keys("*:game:*"))
    assert [wire.player["id"].encode() in game for wire in (me, friend)] == [False, True]


async def test_a_name_leaves_every_room_and_link_at_once(start_node, connect, redis):
    here, there = start_node(), start_node()
    me, friend, watcher = (
        await connect(here, name="Zosia"),
        await connect(there),
        await connect(there),
    )
    await me.ask("set_picture", picture=1)
    keys = []
    for ending in ("played out", "aborted", "unfinished"):
        await me.ask("create")
        await friend.ask("join", room=me.room)
        keys.append((await me.until(phase="opening"))["watch_key"])
        if ending == "played out":
            await concede(me, friend)
        elif ending == "aborted":
            await me.ask("resign", room=me.room)
    await me.ask("create")
    await me.ask("resign", room=me.room)
    await me.ask("create")
    await me.ask("profile")

    await me.ask("forget")

    assert not any(b"Zosia" in one for one in redis.client.mget(redis.client.keys("*:room:*")))
    assert redis.client.keys(f"*{me.player['id']}*") == []
    gone = {"id": me.player["id"], "name": "Deleted player", "deleted": True}
    for key in keys:
        seated = (await watcher.ask("watch", key=key))["view"]["players"][0]
        assert seated == gone | {"online": seated["online"]}
    while not all(view["players"][0].get("deleted") for view in friend.views.values()):
        await friend.receive()
