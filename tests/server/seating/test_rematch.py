from tests.support.wire import concede


async def test_a_rematch_swaps_the_starter_and_keeps_the_score(node, finished):
    host, guest = await finished(node)
    first = host.room
    assert host.view["series"] == [1, 0]

    offer = await guest.ask("rematch", room=first)
    assert (offer["event"], offer["patch"]) == ("rematch", {"rematch": [1]})
    assert (await guest.ask("rematch", room=first))["type"] == "ok"
    await host.until(rematch=[1])
    second = (await host.ask("rematch", room=first))["patch"]["next_room"]
    await guest.until(rematch=[0, 1], next_room=second)

    for seat, wire in enumerate((host, guest)):
        view = (await wire.ask("join", room=second))["view"]
        assert (view["seat"], view["turn"], view["series"]) == (seat, 1, [1, 0])
    assert await host.refusal("rematch", room=second) == "wrong_phase"
    await concede(host, guest)
    assert guest.view["series"] == [1, 1]


async def test_two_offers_at_once_on_two_nodes_make_one_room(start_node, table, connect):
    nodes = start_node(), start_node()
    for _ in range(5):
        seats = await table(*nodes)
        await concede(*seats)

        for wire in seats:
            await wire.send("rematch", room=wire.room)

        [code] = {(await wire.until(rematch=[0, 1]))["next_room"] for wire in seats}
        assert (await connect(nodes[0], token=seats[0].token)).frames[0]["rooms"] == [code]


async def test_a_house_bot_accepts_and_opens(node, connect):
    me = await connect(node)
    await me.ask("create", bot="easy", starter="host", mode="points", turn_seconds=600)
    await me.ask("resign", room=me.room)

    patch = (await me.ask("rematch", room=me.room))["patch"]

    assert patch["rematch"] == [0, 1]
    await me.ask("join", room=patch["next_room"])
    assert "deadline" in await me.until(mode="points", ply=1, turn=0)


async def test_a_room_that_never_had_a_guest_has_no_rematch(node, connect):
    me = await connect(node)
    await me.ask("create")
    await me.ask("resign", room=me.room)
    assert await me.refusal("rematch", room=me.room) == "wrong_phase"


async def test_a_rematch_has_the_names_of_today(node, finished):
    host, guest = await finished(node)
    await host.ask("rematch", room=host.room)
    await host.ask("set_picture", picture=4)
    await guest.ask("rename", name="New")

    patch = (await guest.ask("rematch", room=guest.room))["patch"]

    players = (await guest.ask("join", room=patch["next_room"]))["view"]["players"]
    assert players[0]["picture"] == 4
    assert players[1]["name"] == "New"
