"""What happens to rooms though no player asks."""

from tests.support.processes import Node, eventually


async def test_one_of_three_nodes_computes_a_slow_bots_move_and_a_resignation_does_not_wait(
    own, redis, connect, tmp_path
):
    (minds := tmp_path / "minds").mkdir()
    env = {"SLOW_BOT": str(minds)}
    nodes = [own(Node, redis.url, script="slow_bot_node.py", env=env) for _ in range(3)]
    me = await connect(nodes[0])
    await me.ask("create", bot="easy", starter="host")
    for node in nodes[1:]:
        await (await connect(node)).ask("watch", key=me.view["watch_key"])
    await me.push("a1")
    eventually(lambda: list(minds.iterdir()), "the bot to begin")

    # Only a claim that is renewed can outlast the first, and the sweeps that come after it.
    [due] = redis.client.keys("*:due")
    [(room, first)] = redis.client.zrange(due, 0, 0, withscores=True)
    eventually(lambda: redis.client.zscore(due, room) > first + 2500, "the claim to be renewed")

    assert (await me.ask("resign", room=me.room))["type"] == "reveal"
    assert len(list(minds.iterdir())) == 1
    (minds / "answer").touch()
    eventually(lambda: not redis.client.keys("*:due"), "the ending to be settled")
    assert (await me.ask("join", room=me.room))["view"]["ply"] == 1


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
