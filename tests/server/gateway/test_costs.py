"""Every request is charged for the calls to the store that it makes, at its most costly."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import get_args

import pytest
from msgspec import structs

from cubematch_protocol.requests import ClientMessage
from cubematch_server.runtime.budget import Budget, Urgency
from cubematch_server.settings import Settings
from cubematch_server.store.records import Records
from cubematch_server.web.catalog import site_files
from tests.support.local_node import local_node
from tests.support.push_service import push_service
from tests.support.wire import concede, open_play

PLAYER_RATE = 10**6
SETTINGS = Settings(
    cost_per_player=PLAYER_RATE,
    cost_per_address=10**7,
    requests_per_5_seconds=10**6,
    lookups_per_10_seconds=10**6,
    rooms_per_player=60,
)


def to_player(budget, cost):
    return cost if budget._unit == 1 / PLAYER_RATE else 0


def batch_to_player(budget, urgency, cost):
    """What a socket pays to be read is left out."""
    return to_player(budget, cost) if urgency is Urgency.UNDER_WAY else 0


@pytest.fixture
def tally(monkeypatch):
    """Calls that a request's own task makes can't be told from the rest, so all are counted."""
    tally = Counter()

    def count(kind, method, name, amount):
        plain = getattr(kind, method)

        def counted(*arguments):
            if (outcome := plain(*arguments)) is not False:
                tally[name] += amount(*arguments)
            return outcome

        monkeypatch.setattr(kind, method, counted)

    for method in ("get", "read_then", "swap_then"):
        count(Records, method, "calls", lambda *_: 1)
    count(Budget, "_add", "charged", to_player)
    count(Budget, "spend", "charged", batch_to_player)
    return tally


async def test_no_request_makes_more_calls_than_it_is_charged_for(tally, connect):
    bills = {}

    async def bill(wire, type, **fields):
        await wire.ask("profile") if wire.token else None  # Endings are paid for beforehand.
        tally.clear()
        reply = await wire.ask(type, **fields)
        refusal = reply["code"] if reply["type"] == "error" else None
        bills[type, refusal] = tally["calls"], tally["charged"]
        assert tally["calls"] <= tally["charged"], (type, fields)
        return reply

    async with push_service() as service:
        settings = replace(
            SETTINGS, push_contact="mailto:a@example.org", push_stand_in_port=service.port
        )
        async with local_node(settings, site_files(None)) as node:
            player, rivals = await connect(node), [await connect(node) for _ in range(20)]
            for rival in rivals:
                await player.ask("create")
                await rival.ask("join", room=player.room)
                await player.until(phase="opening")
                await concede(rival, player)
            finished, key = player.room, player.view["replay_key"]
            services, veteran = node.services, partial(structs.replace, rated_games=20)
            for wire in (player, *rivals):
                await services.ladders.place(
                    await services.players.change(wire.player["id"], veteran)
                )
            await bill(player, "friends")
            await bill(rivals[6], "create", opponent=player.player["id"], key="once")
            await bill(player, "decline", room=rivals[6].room, offer="challenge")
            await bill(rivals[6], "create", opponent=player.player["id"], turn_days=1)
            await bill(player, "create", opponent=rivals[6].player["id"], key="crossed")
            await open_play(rivals[6], player)
            await bill(player, "react", room=player.room, reaction="wave")
            await bill(player, "draw", room=player.room, ply=2)
            await bill(player, "decline", room=player.room, offer="draw")
            await player.ask("resign", room=player.room)
            for rival, type in zip(rivals[7:], ("unfriend", "block", "unblock"), strict=False):
                await rival.ask("create", opponent=player.player["id"])
                await bill(player, type, player=rival.player["id"])
            for _ in range(58):
                await player.ask("create")
            await bill(player, "rematch", room=finished)
            await bill(player, "decline", room=finished, offer="rematch")
            await bill(player, "claim", room=finished)
            await bill(player, "unshare", room=finished, key=player.views[finished]["watch_key"])
            await rivals[-1].ask("rematch", room=finished)
            await bill(player, "rematch", room=finished)
            await player.ask("join", room=player.views[finished]["next_room"])
            await player.ask("resign", room=player.room)
            await bill(player, "peek", room=finished)
            await bill(rivals[0], "create", starter="host")
            await bill(player, "join", room=rivals[0].room)
            await rivals[0].until(phase="opening")
            await bill(rivals[1], "watch", key=rivals[0].view["watch_key"])
            await bill(player, "create")
            await bill(player, "create")
            await bill(await connect(node, hello=False), "hello", protocols=[1], token=player.token)
            await bill(player, "replay", key=key)
            await bill(player, "rename", name="Ola")
            await bill(player, "set_picture", picture=1)
            await bill(rivals[3], "card")
            await bill(rivals[4], "sign_out", device="unknown")
            await bill(rivals[5], "devices")
            await bill(rivals[5], "subscribe", language="en", **service.phone().fields)
            await bill(rivals[5], "unsubscribe")
            bot = await connect(node, bot=True)
            await bill(bot, "take_challenges")
            await bill(rivals[8], "create", opponent=bot.player["id"])
            await bill(bot, "take_challenges", stop=True)
            party = (await bill(player, "create_party", format="rounds", key="once"))["party"]
            for rival in rivals[10:]:
                await bill(rival, "join_party", party=party)
            guest = {"party": party, "player": rivals[10].player["id"]}
            await bill(rivals[9], "follow_party", party=party)
            await bill(player, "add_to_party", party=party, bot="easy", key="once")
            await bill(player, "lock_party", party=party, locked=True)
            await bill(player, "rename_in_party", **guest, name="Jan")
            await bill(player, "remove_from_party", **guest)
            for rival in rivals[12:]:
                await bill(rival, "leave_party", party=party)
            await bill(player, "start_party", party=party)
            await rivals[11].until(party=party)
            await bill(player, "pause_party", party=party, paused=True)
            results_key = (await bill(player, "end_party", party=party))["results_key"]
            await rivals[11].ask("profile")
            await bill(player, "parties")
            await bill(player, "party_results", key=results_key)
            await bill(player, "lobby", follow=False)
            for type in ("profile", "history", "leaderboard", "transfer", "queue", "unqueue"):
                await bill(player, type)
            await bill(rivals[0], "leave", room=rivals[0].room)
            await bill(rivals[2], "forget")
            await bill(player, "games")  # Last, since it goes on working afterwards.

    free = {"push", "match", "resign", "ping"}  # One call at most, which reading a frame covers.
    types = {kind.__struct_config__.tag for kind in get_args(ClientMessage)}
    assert {type for type, refusal in bills if refusal is None} == types - free
    assert bills["create", "too_many_rooms"][0] > 60
