"""Lawful floods of parties."""

import asyncio
import itertools
from functools import partial

from tests.chaos.guest import LOOKUP_SECONDS, many


async def _party(enter, players, **terms):
    host = await enter()
    code = (await host.ask("create_party", **terms))["party"]

    async def player():
        await (guest := await enter()).ask("join_party", party=code)
        return guest

    return host, code, await many(players, player)


async def restless_party(enter, size):
    async def screen():
        await (await enter()).ask("follow_party", party=code)

    async def come_and_go(guest):
        await guest.ask("leave_party", party=code)
        await guest.ask("join_party", party=code)

    _, code, players = await _party(enter, 200 * size, format="rounds")
    await many(780 * size, screen)
    return [partial(come_and_go, guest) for guest in players]


async def meddling_hosts(enter, size):
    """Each pause, and each new name, is carried to every one of a party's rooms."""

    async def meddler():
        host, code, _ = await _party(enter, 199 * size, format="rounds", turn_seconds=600)
        keys = map(str, itertools.count())
        player = (await host.ask("start_party", party=code))["standings"][0]["id"]

        async def meddle():
            for on in (True, False):
                await host.ask("pause_party", party=code, paused=on)
                await host.ask("lock_party", party=code, locked=on)
                await host.ask("rename_in_party", party=code, player=player, name=f"Name {on}")
            added = await host.ask("add_to_party", party=code, bot="easy", key=next(keys))
            [bot] = (line["id"] for line in added["standings"] if "bot" in line)
            await host.ask("remove_from_party", party=code, player=bot)

        return meddle

    return await many(4 * size, meddler)


async def pausing_hosts(enter, size):
    """The players don't follow their parties, so all that the address may spend goes on rooms."""
    players = await many(200 * size, enter)

    async def pauser():
        host = await enter()
        code = (await host.ask("create_party", format="rounds", turn_seconds=600))["party"]

        async def enrol(guest):
            await guest.ask("join_party", party=code)
            await guest.ask("follow_party", party=code, follow=False)

        async def pause():
            for on in (True, False):
                await host.ask("pause_party", party=code, paused=on)

        await asyncio.gather(*map(enrol, players))
        await host.ask("start_party", party=code)
        return pause

    return [await pauser() for _ in range(max(1, round(10 * size)))]


async def hasty_arenas(enter, size):
    async def resign(guest):
        await guest.resign_all()
        await guest.ask("parties", LOOKUP_SECONDS)

    async def arena():
        host, code, players = await _party(enter, 198 * size, format="arena")
        for level in ("easy", "hard"):
            await host.ask("add_to_party", party=code, bot=level, key=level)
        await host.ask("start_party", party=code)
        return [partial(resign, guest) for guest in players]

    return list(itertools.chain(*await many(4 * size, arena)))


async def finished_parties(enter, size):
    host, code, players = await _party(enter, 200 * size, format="rounds")
    await host.ask("start_party", party=code)
    await players[0].until(lambda: players[0].views)
    key = (await host.ask("end_party", party=code))["results_key"]
    readers = players + await many(780 * size, enter)
    return [partial(guest.ask, "party_results", LOOKUP_SECONDS, key=key) for guest in readers]


PARTY_FLOODS = {
    "200 who leave and join a party before 780 screens": restless_party,
    "pausing, renaming and removing in four parties of 200": meddling_hosts,
    "four arenas of 200 who resign at once": hasty_arenas,
    "the results of a party of 200": finished_parties,
    "pausing ten parties of 200": pausing_hosts,
}
