"""Lawful floods of what players ask about each other and about themselves."""

import asyncio
import itertools
from functools import partial

from tests.chaos.guest import LOOKUP_SECONDS, many, table
from tests.support.push_service import Phone


async def _befriend(host, guest):
    room = (await host.ask("create"))["room"]
    await guest.ask("join", room=room)
    await asyncio.gather(host.move(room), guest.move(room))
    await host.ask("resign", room=room)


async def _friends(enter):
    host, guest = await enter(), await enter()
    await _befriend(host, guest)
    return host, guest


async def long_lists_of_friends(enter, size):
    friends, strangers = await many(100 * size, enter), await many(100 * size, enter)

    async def popular():
        first = await enter()
        for friend, stranger in zip(friends, strangers, strict=True):
            await _befriend(first, friend)
            await first.ask("block", LOOKUP_SECONDS, player=stranger.id)
        return await many(78 * size, lambda: enter(first.token))

    crowds = await many(10 * size, popular)
    return [partial(one.ask, "friends", LOOKUP_SECONDS) for one in itertools.chain(*crowds)]


async def blocking(enter, size):
    """Each block is news for every socket of the blocker that follows the lobby."""

    async def blocker():
        guest, friend = await _friends(enter)

        async def follower():
            await (await enter(guest.token)).ask("lobby")

        async def fall_out():
            for type in ("block", "unblock", "unfriend"):
                await guest.ask(type, LOOKUP_SECONDS, player=friend.id)

        await many(8 * size, follower)
        return fall_out

    return await many(98 * size, blocker)


async def withdrawn_challenges(enter, size):
    """A player whose challenges were declined instead would soon have to wait for an hour."""

    async def pair():
        host, guest = await _friends(enter)

        async def follower():
            await (await enter(guest.token)).ask("games")

        async def challenge():
            room = (await host.ask("create", opponent=guest.id, turn_days=3))["room"]
            await host.ask("decline", room=room, offer="challenge")

        await many(47 * size, follower)
        return challenge

    return await many(20 * size, pair)


async def followed_games(enter, size):
    """A new name or picture is carried to each waiting room, and so to each list of games."""

    async def player():
        first = await enter()
        for _ in range(max(1, round(100 * size))):
            await first.ask("create")

        async def follower():
            await (guest := await enter(first.token)).ask("games")
            return partial(guest.ask, "games", LOOKUP_SECONDS)

        async def dress_up():
            for picture in range(2):
                await first.ask("rename", LOOKUP_SECONDS, name=f"Name {picture}")
                await first.ask("set_picture", LOOKUP_SECONDS, picture=picture)

        return [dress_up, *await many(5 * size, follower)]

    return list(itertools.chain(*await many(20 * size, player)))


async def peeks(enter, size):
    room = (await (await enter()).ask("create"))["room"]
    return [partial(guest.ask, "peek", room=room) for guest in await many(980 * size, enter)]


async def haggling(enter, size):
    async def haggler():
        host, guest, room = await table(enter)

        async def haggle():
            nonlocal room
            for _ in range(2):
                await asyncio.gather(host.move(room), guest.move(room))
                ply = max(one.views[room]["ply"] for one in (host, guest))
                await host.ask("draw", room=room, ply=ply)
                await guest.ask("decline", room=room, offer="draw")
                await host.ask("unshare", room=room, key=host.views[room]["watch_key"])
                await guest.ask("react", room=room, reaction="wave")
            await guest.ask("draw", room=room, ply=ply)
            await host.ask("draw", room=room, ply=ply, accept=True)
            await host.ask("claim", room=room)
            for one in (host, guest):
                await one.ask("rematch", room=room, lapses=True)
            room = await host.until(lambda: host.views[room].get("next_room"))
            for one in (host, guest):
                await one.ask("join", room=room)

        return haggle

    return await many(490 * size, haggler)


async def fickle_bots(enter, size):
    async def follower():
        await (await enter()).ask("lobby")

    async def come_and_go(bot):
        for stop in (False, True):
            await bot.ask("take_challenges", LOOKUP_SECONDS, stop=stop)

    await many(880 * size, follower)
    return [partial(come_and_go, bot) for bot in await many(100 * size, partial(enter, bot=True))]


async def passing_devices(enter, size):
    async def come_and_go():
        first = await enter()
        second = await enter(transfer=(await first.ask("transfer", LOOKUP_SECONDS))["code"])
        await first.ask("card", LOOKUP_SECONDS)
        *_, newest = (await first.ask("devices", LOOKUP_SECONDS))["devices"]
        await first.ask("sign_out", LOOKUP_SECONDS, device=newest["id"])
        await first.ask("forget")
        first.abort()
        second.abort()

    return [come_and_go] * max(1, round(100 * size))


async def subscribing(enter, size):
    async def come_and_go(guest):
        await guest.ask("subscribe", LOOKUP_SECONDS, language="en", **phone.fields)
        await guest.ask("unsubscribe", LOOKUP_SECONDS)

    guests = await many(980 * size, enter)
    phone = Phone(f"http://127.0.0.1:{guests[0].port}/never")
    return [partial(come_and_go, guest) for guest in guests]


SUBSCRIBING = "notifications that are switched on and off"

SOCIAL_FLOODS = {
    "lists of 100 friends and 100 blocks": long_lists_of_friends,
    "blocking and unblocking on 980 sockets": blocking,
    "withdrawn challenges before 940 lists of games": withdrawn_challenges,
    "new names in 2,000 rooms before 100 lists of games": followed_games,
    "peeks at an invitation": peeks,
    "draws, reactions and rematches at 490 tables": haggling,
    "bots that come and go before 880 followers": fickle_bots,
    "players who add a device, sign it out and delete themselves": passing_devices,
    SUBSCRIBING: subscribing,
}
