from tests.support.games import scripted
from tests.support.wire import concede, online, play


def as_watched(view):
    return {k: v for k, v in view.items() if k not in ("watch_key", "cards")} | {"watching": True}


async def test_a_watcher_on_another_node_sees_one_side_and_no_cards(start_node, table, connect):
    setup, moves = scripted("match")
    host, guest = seats = await table(start_node(), setup=setup, mode="points")
    watcher = await connect(start_node())
    await watcher.ask("watch", key=guest.view["watch_key"])

    for ply, move in enumerate(moves):
        await play(seats, [move], start=ply)
        assert await watcher.until(ply=ply + 1) == as_watched(guest.view)

    assert await watcher.refusal("resign", room=host.room) == "not_seated"
    await guest.close()
    await watcher.until(lambda view: online(view) == [True, False])
    assert (await watcher.ask("leave", room=host.room))["type"] == "ok"


async def test_the_latest_watch_replaces_the_one_before(node, table, connect):
    host, guest = await table(node)
    watcher = await connect(node)
    for player in (guest, host):
        await watcher.ask("watch", key=player.view["watch_key"])

    await host.push("a1")
    await watcher.ask("ping")

    assert watcher.view == as_watched(host.view)


async def test_a_player_can_not_watch_their_opponent(node, table):
    host, guest = await table(node)
    own = host.view
    assert (await host.ask("watch", key=guest.view["watch_key"]))["view"] == own


async def test_only_a_whole_key_opens_a_side(node, table, connect):
    host, _ = await table(node)
    watcher, key = await connect(node), host.view["watch_key"]
    for wrong in ("", host.room, key[:-1], key + "ż", "2" * 6 + key[6:]):
        assert await watcher.refusal("watch", key=wrong) == "no_such_room"


async def test_only_a_watcher_who_is_there_follows_a_rematch(start_node, table, connect):
    here, there = start_node(), start_node()
    host, guest = await table(here)
    key, watcher, late = guest.view["watch_key"], await connect(there), await connect(there)
    await watcher.ask("watch", key=key)
    await concede(host, guest)

    for wire in (host, guest):
        await wire.ask("rematch", room=wire.room)

    view = await watcher.until(rematch=[0, 1])
    assert "next_key" not in (await late.ask("watch", key=key))["view"]
    assert "next_key" not in await host.until(rematch=[0, 1])
    assert (
        view["next_key"] == (await guest.ask("join", room=view["next_room"]))["view"]["watch_key"]
    )
    assert (await watcher.ask("watch", key=view["next_key"]))["view"]["seat"] == 1


async def test_a_player_can_stop_sharing(start_node, table, connect):
    here, there = start_node(), start_node()
    host, guest = await table(here)
    key = host.view["watch_key"]
    *watchers, other = [await connect(node) for node in (here, there, there)]
    for watcher in watchers:
        await watcher.ask("watch", key=key)
    await other.ask("watch", key=guest.view["watch_key"])

    fresh = (await host.ask("unshare", room=host.room, key=key))["patch"]["watch_key"]

    assert (await host.ask("unshare", room=host.room, key=key))["type"] == "ok"
    await host.push("a1")
    await other.until(ply=1)
    for watcher in watchers:
        error = await watcher.receive()
        assert (error["code"], error["room"]) == ("no_such_room", host.room)
        assert await watcher.refusal("watch", key=key) == "no_such_room"
        assert watcher.view["ply"] == 0
        assert (await watcher.ask("watch", key=fresh))["view"]["ply"] == 1
