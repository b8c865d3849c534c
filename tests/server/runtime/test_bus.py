"""Messages between nodes."""

import asyncio

import msgspec

from cubematch_server.store import keys
from cubematch_server.store.subscription import listening as subscribed
from tests.support.stores import listening, numbers, runtime_on


class Score(msgspec.Struct, tag=True):
    points: int


class Later(msgspec.Struct, tag=True):
    """A message that only a later release has."""


class Inbox(asyncio.Queue):
    hear = asyncio.Queue.put_nowait


async def until_subscribed(store, *names):
    channels = [keys.topic_channel("scores", name) for name in "ab"]
    while await subscribed(store, channels) != {keys.topic_channel("scores", n) for n in names}:
        await asyncio.sleep(0.01)


async def test_each_follower_of_a_name_hears_once_on_any_node(store):
    nodes = runtime_on(store), runtime_on(store)
    here, there = (node.bus.topic("scores", Score) for node in nodes)
    near, far, other = Inbox(), Inbox(), Inbox()
    there.follow("a", far)  # Before the connection is up, as after one is lost.
    async with listening(*nodes):
        here.follow("a", near)
        there.follow("b", other)
        await until_subscribed(store, "a", "b")

        await here.publish("a", Score(1))
        assert await far.get() == Score(1)
        await there.publish("a", Score(2))
        await here.publish("b", Score(3))

        assert [await near.get(), await near.get()] == [Score(1), Score(2)]
        assert [await far.get(), await other.get()] == [Score(2), Score(3)]
        assert near.empty() and far.empty()


async def test_a_node_subscribes_only_while_it_has_a_follower(store):
    topic, first, second = (node := runtime_on(store)).bus.topic("scores", Score), Inbox(), Inbox()
    async with listening(node):
        for follower in first, second:
            topic.follow("a", follower)
        topic.unfollow("a", first)
        await until_subscribed(store, "a")

        topic.unfollow("a", second)
        topic.follow("a", first)
        topic.follow("b", second)
        await until_subscribed(store, "a", "b")
        topic.unfollow("a", first)
        await until_subscribed(store, "b")


async def test_a_message_of_an_unknown_type_is_passed_over(store):
    old, new, inbox = runtime_on(store), runtime_on(store), Inbox()
    old.bus.topic("scores", Score).follow("a", inbox)
    topic = new.bus.topic("scores", Score | Later)
    async with listening(old):
        await topic.publish("a", Later())
        await store.call(0, "PUBLISH", keys.topic_channel("scores", "a"), b"\xc1")
        await topic.publish("a", Score(1))
        assert await inbox.get() == Score(1)


async def test_only_the_nodes_named_hear_a_commit(store):
    node, records, heard = runtime_on(store), numbers(store), asyncio.Queue()
    node.bus.on_commit("number", lambda *hint: heard.put_nowait(hint))
    async with listening(node):
        await records.swap("a", None, 1, tell=["another"])
        await records.swap("a", None, 2, tell=[node.leases.node])
        _, version = await records.swap("b", None, 32, tell=["another", node.leases.node])

        name, stored = await heard.get()
        assert (name, records.unpack(stored)) == ("b", version)
