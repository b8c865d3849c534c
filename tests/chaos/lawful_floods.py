"""Floods that break no rule: each request is valid, waits for its reply, and obeys `retry_ms`.

A flood is given a way to connect and a size, where 1 is as large as the default limits allow. It
gets ready, and gives the steps that are then each repeated for as long as the flood is on.
"""

import asyncio
import itertools
from functools import partial

from tests.chaos.guest import LOOKUP_SECONDS, many, table
from tests.chaos.party_floods import PARTY_FLOODS
from tests.chaos.social_floods import SOCIAL_FLOODS


async def profiles(enter, size, *, players, sockets):
    async def player():
        first = await enter()
        for _ in range(round(100 * size)):
            await first.ask("create")
        return await many(sockets * size / players, lambda: enter(first.token))

    crowds = await asyncio.gather(*(player() for _ in range(players)))
    return [partial(one.ask, "profile", LOOKUP_SECONDS) for one in itertools.chain(*crowds)]


async def watched_comings_and_goings(enter, size):
    tables = await many(20 * size, lambda: table(enter))

    async def watcher():
        guest = await enter()
        for host, _, room in tables:
            await guest.ask("watch", key=host.views[room]["watch_key"])

    async def come_and_go(guest, room):
        await guest.ask("leave", room=room)
        await guest.ask("join", room=room)

    await many(900 * size, watcher)
    return [partial(come_and_go, guest, room) for _, guest, room in tables]


async def one_player_everywhere(enter, size):
    host, guest, room = await table(enter)

    async def device():
        await (await enter(host.token)).ask("join", room=room)

    async def come_and_go():
        await guest.ask("leave", room=room)
        await guest.ask("join", room=room)

    await many(900 * size, device)
    return [come_and_go]


async def games_against(enter, size, *, bot):
    async def game():
        guest = await enter()
        rooms = [(await guest.ask("create", bot=bot))["room"] for _ in range(2)]

        async def move(at):
            if not await guest.move(rooms[at]):
                rooms[at] = (await guest.ask("create", bot=bot))["room"]

        return [partial(move, at) for at in range(2)]

    return list(itertools.chain(*await many(500 * size, game)))


async def hasty_pairings(enter, size):
    async def play(guest):
        guest.views.clear()
        await guest.ask("queue", turn_seconds=120)
        room = await guest.until(lambda: next(iter(guest.views), None))
        await guest.move(room)
        await guest.until(lambda: guest.views[room]["ply"] >= 2)
        await guest.ask("resign", room=room)
        await guest.ask("leave", room=room)

    return [partial(play, guest) for guest in await many(40 * size, enter)]


async def fast_games(enter, size):
    async def fast_table():
        *seats, room = await table(enter)

        async def push():
            nonlocal room
            view = seats[0].views[room]
            if "turn" not in view or not await seats[view["turn"]].move(room):
                room = (await seats[0].ask("create"))["room"]
                await seats[1].ask("join", room=room)

        return push

    return await many(490 * size, fast_table)


async def long_replays(enter, size):
    *seats, room = await table(enter)

    async def play_out(guest):
        while await guest.move(room):
            pass

    await asyncio.gather(*map(play_out, seats))
    key, guests = seats[0].views[room]["replay_key"], await many(980 * size, enter)
    return [partial(guest.ask, "replay", LOOKUP_SECONDS, key=key) for guest in guests]


async def flickering_tables(enter, size):
    async def follower():
        await (await enter()).ask("lobby")

    async def host():
        guest = await enter()
        room = (await guest.ask("create", listed=True))["room"]

        async def flicker():
            await guest.ask("leave", room=room)
            await guest.ask("join", room=room)

        return flicker

    await many(900 * size, follower)
    return await many(80 * size, host)


async def pings(enter, size):
    return [partial(guest.ask, "ping") for guest in await many(990 * size, enter)]


async def browsing(enter, size):
    async def browse(guest):
        await guest.ask("leaderboard", LOOKUP_SECONDS)
        await guest.ask("history", LOOKUP_SECONDS)
        await guest.ask("queue", mode="points", turn_seconds=10)
        while (await guest.ask("unqueue")).get("code") == "already_playing":
            await guest.resign_all()

    return [partial(browse, guest) for guest in await many(980 * size, enter)]


FAR_AWAY = "one player's profile on 150 sockets, with Redis 50 ms away"

LAWFUL_FLOODS = {
    FAR_AWAY: partial(profiles, players=1, sockets=150),
    "the profiles of 20 players with 100 rooms each": partial(profiles, players=20, sockets=960),
    "leaving and joining before 900 watchers": watched_comings_and_goings,
    "leaving and joining before a player's 900 sockets": one_player_everywhere,
    "1,000 games against hard": partial(games_against, bot="hard"),
    "1,000 games against medium": partial(games_against, bot="medium"),
    "pairings that are resigned at once": hasty_pairings,
    "490 tables at full speed": fast_games,
    "replays of a long game": long_replays,
    "tables that come and go before 900 followers": flickering_tables,
    "pings on 990 sockets": pings,
    "leaderboards, histories and tickets that are taken back": browsing,
    **SOCIAL_FLOODS,
    **PARTY_FLOODS,
}
