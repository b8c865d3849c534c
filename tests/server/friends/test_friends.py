"""Who becomes a friend, the running score, and what a friend may see."""

from cubematch_server.friends.friend_list import MOST_FRIENDS, FriendList
from cubematch_server.players.history import PlayedGame
from tests.support.friends import beat, challenge, friends_of, games_of, id_of, meet
from tests.support.processes import eventually
from tests.support.wire import concede


async def sees_online(wire):
    [friend] = (await wire.ask("friends"))["friends"]
    return friend.get("online", False)


async def test_an_invited_game_makes_friends_with_a_running_score(node, befriended):
    ola, jan = await befriended(node)
    await jan.ask("set_picture", picture=4)
    await beat(jan, ola)
    await beat(ola, jan)

    shown = await ola.ask("friends")

    assert shown["friends"] == [{"id": id_of(jan), "name": "Jan", "wins": [2, 1], "picture": 4}]
    assert await friends_of(jan) == {id_of(ola): [1, 2]}
    assert {one["opponent"] for one in (await ola.ask("history"))["games"]} == {id_of(jan)}


async def test_no_stranger_or_program_becomes_a_friend(node, connect, paired):
    child, stranger = await paired(node, turn_seconds=120)
    await concede(stranger, child)
    for wire in (stranger, child):
        await wire.ask("rematch", room=child.room)
    for wire in (stranger, child):
        await wire.ask("join", room=(await wire.until(rematch=[0, 1]))["next_room"])
    await concede(stranger, child)
    await meet(child, stranger, listed=True)
    await concede(stranger, child)
    await meet(child, stranger)
    await stranger.ask("resign", room=stranger.room)
    await child.until(phase="over")
    await beat(child, program := await connect(node, bot=True))

    for wire in (child, stranger, program):
        assert await friends_of(wire) == {}
    assert ["opponent" in one for one in (await child.ask("history"))["games"]] == [False] * 4
    for wire, other in ((stranger, id_of(child)), (program, id_of(child)), (child, "p_ nobody\n")):
        assert await wire.refusal("create", opponent=other) == "cannot_challenge"


async def test_you_show_as_online_once_you_have_challenged_or_accepted(start_node, befriended):
    ola, jan = await befriended(start_node(), start_node())
    assert [await sees_online(one) for one in (ola, jan)] == [False, False]
    code = await challenge(ola, jan)
    assert [await sees_online(one) for one in (ola, jan)] == [False, True]
    await jan.ask("join", room=code)
    assert [await sees_online(one) for one in (ola, jan)] == [True, True]

    await jan.close()

    while await sees_online(ola):
        pass


async def test_a_friend_is_removed_for_good_and_is_not_told(node, befriended):
    ola, jan = await befriended(node)
    await challenge(jan, ola)

    for player in (id_of(jan), id_of(jan), "nobody"):
        assert (await ola.ask("unfriend", player=player))["type"] == "ok"

    assert await games_of(ola) == []
    await jan.until(phase="over")
    await beat(ola, jan)
    assert (await friends_of(ola), await friends_of(jan)) == ({}, {id_of(ola): [0, 2]})
    for wire, other in ((ola, jan), (jan, ola)):
        assert await wire.refusal("create", opponent=id_of(other)) == "cannot_challenge"


async def test_lists_outlast_history_are_renewed_and_lose_a_deleted_player(
    start_node, befriended, connect, redis
):
    node, client = start_node(idle_player_seconds=100), redis.client
    ola, jan = await befriended(node)
    await ola.ask("block", player=id_of(await connect(node)))
    eventually(lambda: not client.keys("*:due"))
    client.delete(*client.keys("*:game:*"))
    assert await friends_of(ola) == {id_of(jan): [1, 0]}
    kept = [key for kind in ("friends", "blocks") for key in client.keys(f"*:{kind}:{id_of(ola)}")]
    eventually(lambda: max(map(client.pttl, kept)) < 108_500)
    expiries = list(map(client.pexpiretime, kept))

    await connect(node, token=ola.token)

    assert [client.pexpiretime(key) > at for key, at in zip(kept, expiries, strict=True)] == [
        True
    ] * 2
    await challenge(jan, ola)
    await ola.ask("forget")
    assert (await jan.until(phase="over"))["result"]["cause"] == "declined"
    eventually(lambda: not client.keys("*:due"))
    assert client.keys(f"*{id_of(ola)}*") == []
    [own] = client.keys("*:friends:*")
    assert id_of(ola).encode() not in client.get(own)
    # With MessagePack's mark for a text of three bytes, since a random key can hold the letters.
    rooms = b"".join(map(client.get, client.keys("*:room:*")))
    assert [name in rooms for name in (b"\xa3Ola", b"\xa3Jan")] == [False, True]


def test_a_list_is_bounded_and_drops_whoever_was_played_longest_ago():
    games = [PlayedGame(at, f"p{at}", (1, 0)) for at in range(1, MOST_FRIENDS + 2)]
    friends = FriendList().caught_up(("key",), [*games, PlayedGame(500, "p1", (0, 1))]).friends

    assert (len(friends), friends[0].wins) == (MOST_FRIENDS, (1, 1))
    assert (friends[0].id, friends[-1].id) == ("p1", "p3")


def test_a_history_that_has_gone_back_in_time_is_not_counted_again():
    old, lost, new = (PlayedGame(at, "jan", (1, 0)) for at in (1, 2, 3))
    counted = FriendList().caught_up(("lost", "old"), [old, lost])

    assert counted.caught_up(("new", "old"), [old, new]).find("jan").wins == (3, 0)
