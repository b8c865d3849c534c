"""Notifications, from a request to what a stand-in for a push service decrypts."""

import asyncio

import pytest

from cubematch_server.notifications.subscriber import SUBSCRIBER
from tests.support.faults import soon
from tests.support.push_service import push_service
from tests.support.wire import concede, online


@pytest.fixture
async def service():
    async with push_service() as running:
        yield running


@pytest.fixture
def notifying(start_node, service):
    def start(wait=0.05):
        contact = "--push-contact", "ola@example.org"
        return start_node(*contact, push_stand_in_port=service.port, notice_seconds=wait)

    return start


async def look_away(wire, other):
    await wire.ask("leave", room=other.room)
    await other.until(lambda view: not all(online(view)))


async def push(wire):
    view = await wire.until(lambda view: view["turn"] == view["seat"])
    hole = "c3" if view.get("last") != "c3" else "d4"
    await wire.push(*((hole, view["hand"][0][0]) if view["ply"] else ("a1",)))


async def your_move(table, node, service, answers=(), **terms):
    """A game in which the guest has subscribed and gone, and it has just become their move."""
    host, guest = await table(node, **terms)
    phone = await service.subscribe(guest)
    phone.answers += answers
    await look_away(guest, host)
    await push(host)
    return host, guest, phone


async def another_turn(host, guest):
    await guest.ask("join", room=host.room)
    await push(guest)
    await look_away(guest, host)
    await push(host)


@pytest.mark.parametrize("terms", [{}, {"turn_days": 2}])
async def test_your_move_names_the_opponent_and_nothing_of_the_game(
    notifying, service, table, terms
):
    host, guest, phone = await your_move(table, notifying(), service, **terms)
    first = await phone.next()
    await another_turn(host, guest)

    assert first.message == {
        "kind": "move",
        "room": host.room,
        "player": guest.player["id"],
        "title": host.player["name"],
        "body": "It's your move",
    }
    assert first.signer == guest.frames[0]["push_key"]
    assert first.claims["sub"] == "mailto:ola@example.org"
    assert (await phone.next()).topic == first.topic
    assert host.room not in first.topic


async def test_a_friend_who_sits_down_on_another_node_is_announced_in_polish(
    notifying, service, connect
):
    host, guest = await connect(notifying()), await connect(notifying())
    phone = await service.subscribe(host, "pl-PL")
    await host.ask("create", turn_seconds=60)
    await host.ask("leave", room=host.room)
    await guest.ask("join", room=host.room)

    post = await phone.next()

    assert (post.message["kind"], post.message["body"]) == ("seated", "Czeka przy stole")
    assert post.message["title"] != guest.player["name"]
    assert post.signer == host.frames[0]["push_key"] == guest.frames[0]["push_key"]


async def test_nothing_is_sent_to_one_who_is_looking_or_in_a_timed_game(
    notifying, service, table, connect
):
    node = notifying()
    host, guest = await table(node, turn_seconds=60)
    phone = await service.subscribe(guest)
    await look_away(guest, host)
    await push(host)
    await host.ask("create", starter="host")
    await guest.ask("join", room=host.room)
    await host.until(phase="opening")
    await push(host)
    await push(guest)

    await guest.ask("create")
    await guest.ask("leave", room=guest.room)
    await host.ask("join", room=guest.room)

    assert (await phone.next()).message["room"] == guest.room
    assert phone.posts.empty()


async def test_a_challenge_is_announced_only_from_a_friend_whose_challenge_was_once_accepted(
    notifying, service, table, connect, redis
):
    node = notifying()
    host, guest = await table(node)
    await concede(host, guest)
    phone = await service.subscribe(guest)

    async def challenge_them_while_away():
        await guest.close()
        channel = f"cm:topic:player:{guest.player['id']}"
        await soon(lambda: not redis.client.pubsub_channels(channel))
        return (await host.ask("create", opponent=guest.player["id"]))["room"]

    def has_been_through(room):
        [stored] = map(redis.client.get, redis.client.keys("cm:*:subscriber:*"))
        subscriber = SUBSCRIBER.decode(stored[0], stored[17:])
        return room in [one.room for one in subscriber.latest] and not subscriber.pending

    first = await challenge_them_while_away()
    await soon(lambda: has_been_through(first))
    assert phone.posts.empty()
    guest = await connect(node, token=guest.token)
    await guest.ask("join", room=first)
    await guest.ask("resign", room=first)
    second = await challenge_them_while_away()

    message = (await phone.next()).message
    assert (message["kind"], message["room"]) == ("challenge", second)


async def test_a_failure_is_retried_by_another_node_and_a_redirect_is_not_followed(
    notifying, service, table, connect
):
    node, hung = notifying(), asyncio.Event()
    host, guest, phone = await your_move(table, node, service, [503, 429, hung, 307])
    posts = [await phone.next() for _ in range(3)]
    heir = notifying()
    node.kill()
    posts.append(await phone.next())
    hung.set()

    room, host, guest = (
        host.room,
        await connect(heir, token=host.token),
        await connect(heir, token=guest.token),
    )
    await host.ask("join", room=room)
    await another_turn(host, guest)
    await phone.next()

    assert [post.message["room"] for post in posts] == [room] * 4
    assert service.strays == []


async def test_a_slow_service_delays_no_game(notifying, service, table):
    hung = asyncio.Event()
    host, guest, phone = await your_move(table, notifying(), service, [hung])
    await phone.next()

    await another_turn(host, guest)

    assert host.view["ply"] == 3
    hung.set()
    assert (await phone.next()).message["kind"] == "move"


@pytest.mark.parametrize("end", ["gone", "unsubscribe", "forget"])
async def test_a_subscription_that_has_ended_is_not_kept(notifying, service, table, redis, end):
    _, guest, phone = await your_move(table, notifying(), service, [410] * (end == "gone"))
    assert redis.client.keys("cm:*:subscriber:*") or end == "gone"
    await phone.next()
    if end != "gone":
        await guest.ask(end)

    await soon(lambda: not redis.client.keys("cm:*:subscriber:*"))


async def test_a_device_that_was_signed_out_gets_nothing(notifying, service, table, connect):
    node = notifying()
    host, guest = await table(node)
    lost = await connect(node, transfer=(await guest.ask("transfer"))["code"])
    lost_phone, phone = await service.subscribe(lost), await service.subscribe(guest)
    [other] = (one for one in (await guest.ask("devices"))["devices"] if not one.get("current"))
    await guest.ask("sign_out", device=other["id"])
    await look_away(guest, host)
    await push(host)
    await phone.next()
    await another_turn(host, guest)
    await phone.next()

    assert lost_phone.posts.empty()


async def test_bad_subscriptions_are_refused(notifying, service, node, connect):
    fields = service.phone().fields | {"language": "en"}
    silent, wire = await connect(node), await connect(notifying())
    assert "push_key" not in silent.frames[0]
    assert await silent.refusal("subscribe", **fields) == "cannot_notify"
    assert (await silent.ask("unsubscribe"))["type"] == "ok"
    assert await wire.refusal("subscribe", **fields | {"endpoint": "no URL"}) == "cannot_notify"
    for bad in ({"p256dh": ""}, {"p256dh": "B" * 87}, {"p256dh": "ż"}, {"auth": ""}, {"auth": "A"}):
        assert await wire.refusal("subscribe", **fields | bad) == "bad_message"
