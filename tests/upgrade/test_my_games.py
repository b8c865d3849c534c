"""Today's requests about rooms, while a 0.1.0 node steps those rooms."""

from tests.support.wire import concede, online
from tests.upgrade.players import pair, play


async def test_a_list_follows_the_games_on_an_older_node(old, new, connect):
    phone, friend = await connect(old), await connect(old, name="Ola")
    tablet = await connect(new, token=phone.token)
    await tablet.ask("games")

    await phone.ask("create")
    await tablet.until_games(lambda games: [one["room"] for one in games] == [phone.room])
    await friend.ask("join", room=phone.room)
    await play(phone, friend, until_ply=3)
    [game] = await tablet.until_games(lambda games: games[0]["ply"] == 3)
    assert game["opponent"]["name"] == "Ola"
    await phone.close()
    await friend.until(lambda view: online(view) == [False, True])
    await friend.ask("resign", room=friend.room)
    await tablet.until_games(lambda games: games == [])


async def test_a_peek_shows_an_older_nodes_invitation(old, new, connect):
    host = await connect(old, name="Ola")
    await host.ask("create", starter="guest")
    shown = await (await connect(new)).ask("peek", room=host.room)
    assert (shown["state"], shown["host"], shown["starter"]) == ("open", "Ola", "guest")


async def test_an_offer_that_would_lapse_is_an_ordinary_one(here, there, table):
    host, guest = await table(here, there)
    await concede(host, guest)

    await host.ask("rematch", room=host.room, lapses=True)
    await guest.ask("rematch", room=host.room, lapses=True)

    for wire in (host, guest):
        await wire.ask("join", room=(await wire.until(rematch=[0, 1]))["next_room"])
    await play(host, guest, until_ply=2)


async def test_what_an_older_node_could_not_honour_is_not_yet(old, new, table):
    me, _ = await table(new, old)
    asked = {"claim": {}, "decline": {"offer": "rematch"}, "unshare": {"key": me.view["watch_key"]}}
    for request, fields in asked.items():
        assert await me.refusal(request, room=me.room, **fields) == "not_yet"


async def test_giving_up_on_an_absent_player_is_not_held_against_you(old, new, connect):
    stayer, leaver = await connect(new), await connect(old)
    for _ in range(2):
        await pair(stayer, leaver)
        await leaver.ask("leave", room=leaver.room)
        await stayer.until(lambda view: not all(online(view)))
        await stayer.ask("resign", room=stayer.room)
        await leaver.ask("profile")

    assert "delay_ms" not in await stayer.ask("queue", turn_seconds=10)
    await stayer.ask("unqueue")
