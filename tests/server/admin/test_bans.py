"""A ban keeps a player from strangers, on every node, and leaves them their friends."""

from cubematch_server.admin import actions
from tests.support.administrator import next_of
from tests.support.friends import beat, challenge, id_of, meet
from tests.support.wire import concede


async def strangers(host, guest):
    await meet(host, guest, listed=True)
    await concede(guest, host)


async def tables(wire):
    return [one["room"] for one in (await wire.ask("lobby", follow=False))["tables"]]


async def test_a_ban_ends_a_ticket_and_an_open_table(admin, here, there, connect):
    pest, child = await connect(here), await connect(there)
    await pest.ask("create", listed=True)
    lobby = await child.ask("lobby")
    while pest.room not in [one["room"] for one in lobby["tables"]]:
        lobby = await next_of(child, "lobby")
    await pest.ask("queue", turn_seconds=120)

    assert (await admin("ban", id_of(pest)))["nodes"] == {"told": 2, "silent": 0, "too_old": 0}
    assert pest.room not in await tables(child)
    assert await child.refusal("join", room=pest.room) == "no_such_room"
    assert (await admin("stats"))["in_queue"] == 0
    assert await pest.refusal("queue") == "banned"
    assert "unqueued" in [frame["type"] for frame in pest.frames]
    assert (await pest.until(phase="over"))["result"]["cause"] == "banned"


async def test_a_banned_player_meets_no_stranger_until_unbanned(admin, here, there, connect):
    pest, child, other = await connect(there), await connect(here), await connect(here)
    await strangers(pest, child)
    await pest.ask("rematch", room=(finished := pest.room))
    await other.ask("create", listed=True)
    await admin("ban", id_of(pest))

    assert await pest.refusal("create", listed=True) == "banned"
    assert await pest.refusal("join", room=other.room) == "banned"
    assert await pest.refusal("rematch", room=finished) == "banned"
    assert (await child.ask("rematch", room=finished))["type"] == "ok"
    assert "next_room" not in child.views[finished]
    assert id_of(pest) in [one["id"] for one in await admin("bans")]

    await admin("unban", id_of(pest))
    assert id_of(pest) not in [one["id"] for one in await admin("bans")]
    assert (await pest.ask("join", room=other.room))["type"] == "room"


async def test_games_with_friends_and_bots_go_on(admin, here, there, connect):
    pest, friend = await connect(here), await connect(there)
    await pest.ask("create", starter="host")
    await admin("ban", id_of(pest))

    await friend.ask("join", room=pest.room)
    await concede(friend, pest)
    await pest.ask("rematch", room=pest.room)
    await friend.ask("rematch", room=pest.room)
    await pest.until(lambda view: "next_room" in view)
    await beat(friend, pest)
    assert (await friend.ask("join", room=await challenge(pest, friend)))["type"] == "room"
    assert (await pest.ask("create", bot="easy"))["type"] == "room"


async def test_one_wrong_id_bans_nobody(admin, here, connect):
    player = await connect(here)
    assert "'Ann'. `admin find`" in await admin.refusal("admin", "ban", id_of(player), "Ann")
    assert (await player.ask("create", listed=True))["type"] == "room"


async def test_players_who_are_gone_make_way_for_new_bans(
    admin, here, connect, stored, monkeypatch
):
    expired, deleted, last = [await connect(here) for _ in range(3)]
    await admin("ban", id_of(expired), id_of(deleted))
    monkeypatch.setattr(actions, "MOST_BANS", len(await admin("bans")))
    assert "can be banned" in await admin.refusal("admin", "ban", id_of(last))

    stored.delete(*stored.keys(f"*:player:{id_of(expired)}"))
    await admin("ban", id_of(last))
    await deleted.ask("forget")
    [bans] = stored.mget(stored.keys("*:bans:*"))
    assert [id_of(one).encode() in bans for one in (expired, deleted, last)] == [False, False, True]
