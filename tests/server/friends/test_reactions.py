"""The six reactions."""

from tests.support.friends import id_of


async def react(wire, reaction):
    reply = await wire.ask("react", room=wire.room, reaction=reaction)
    return reply.get("code", reply["type"])


def reactions(wire):
    return [frame["reaction"] for frame in wire.frames if frame["type"] == "reaction"]


async def test_they_reach_only_the_opponent_at_the_table_and_are_limited(
    start_node, table, connect
):
    near, far = start_node(), start_node()
    host, guest = await table(near, far)
    watcher, elsewhere = await connect(far), await connect(far, token=guest.token)
    await watcher.ask("watch", key=guest.view["watch_key"])
    assert await react(watcher, "wave") == "not_seated"
    assert await react(host, "boo") == "bad_message"

    assert [await react(host, one) for one in ("wave", "wave", "clap", "wow")] == ["ok"] * 4

    refusal = await host.ask("react", room=host.room, reaction="oops")
    assert (refusal["code"], 0 < refusal["retry_ms"] <= 5000) == ("too_soon", True)
    while "wow" not in reactions(guest):
        last = await guest.receive()
    assert last == {"type": "reaction", "room": host.room, "seat": 0, "reaction": "wow"}
    for wire in (host, watcher, elsewhere):
        await wire.ask("profile")
    heard = [reactions(one) for one in (guest, host, watcher, elsewhere)]
    assert heard == [["wave", "clap", "wow"], [], [], []]


async def test_none_passes_between_a_blocked_pair(node, table):
    host, guest = await table(node)
    await guest.ask("block", player=id_of(host))

    assert [await react(host, "wave"), await react(guest, "wave")] == ["ok", "ok"]

    for wire in (host, guest):
        await wire.ask("profile")
    assert reactions(host) == reactions(guest) == []
