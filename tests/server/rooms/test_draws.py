"""A draw by agreement."""

from random import Random

import pytest
from msgspec import json
from msgspec.structs import replace

from cubematch_protocol import replay_file
from cubematch_protocol.bot import legal_moves
from cubematch_protocol.replay_check import check
from cubematch_protocol.requests import Draw
from cubematch_server.game.view import view
from cubematch_server.rooms import draws
from cubematch_server.settings import Settings
from tests.support.games import scripted
from tests.support.records import ANN, BOT, room_in
from tests.support.wire import open_play, play


async def draw(wire, **fields):
    reply = await wire.ask("draw", **{"room": wire.room, "ply": wire.view["ply"], **fields})
    return reply.get("code", reply["type"])


async def test_an_accepted_offer_is_a_rated_draw_with_a_replay_that_checks(node, paired):
    first, second = await paired(node, turn_seconds=120)
    assert await draw(first) == "wrong_phase"
    await open_play(first, second)
    assert await draw(second, accept=True) == "no_offer"
    assert [await draw(first, ply=1), await draw(first)] == ["stale_ply", "diff"]
    assert await draw(first, accept=True) == "no_offer"
    await second.until(draw_offer=0)
    assert (second.frames[-1]["event"], second.view.get("next_draw_ply")) == ("draw", None)

    assert [await draw(second, accept=True) for _ in range(2)] == ["reveal", "ok"]

    over = await first.until(phase="over")
    assert (over["result"]["reason"], over["result"].get("winner")) == ("agreed", None)
    assert (over["rating_change"], over.keys() & {"draw_offer", "next_draw_ply"}) == ([0, 0], set())
    assert (await first.ask("profile"))["player"]["rating"] == 1500
    shown = await second.ask("replay", key=over["replay_key"])
    assert (shown["seat"], shown["game"]["version"]) == (1, 2)
    assert check(replay_file.decode(json.encode(shown["game"])))


async def test_an_offer_ends_with_a_push_or_a_decline_and_cannot_pester(node, table):
    setup, moves = scripted("match")
    host, guest = seats = await table(node, setup=setup)
    await play(seats, moves[:2])
    await draw(guest)
    await play(seats, moves[2:3], start=2)
    assert ["draw_offer" in one.view for one in seats] == [False, False]
    assert [await draw(guest, ply=2), await draw(host, ply=2, accept=True)] == ["ok", "stale_ply"]

    await draw(guest)
    await host.until(draw_offer=1)
    assert (await host.ask("decline", room=host.room, offer="draw", ply=2))["type"] == "ok"
    declined = await host.ask("decline", room=host.room, offer="draw", ply=3)
    assert declined["patch"] == {"draw_offer": None}
    assert (await draw(guest), guest.view.get("draw_offer")) == ("ok", None)

    await play(seats, moves[3:4], start=3)
    assert (await draw(guest), guest.view["next_draw_ply"]) == ("diff", 14)
    await play(seats, moves[4:5], start=4)
    assert await draw(guest) == "too_soon"


async def test_offers_that_cross_agree_and_end_a_points_game(node, table, connect):
    host, guest = await table(node, mode="points")
    await open_play(host, guest)

    assert [await draw(host), await draw(guest)] == ["diff", "reveal"]

    [past] = (await host.ask("history"))["games"]
    assert past["result"] == {"reason": "agreed", "score": [0, 0]}
    assert "seat" not in await (await connect(node)).ask("replay", key=past["key"])


async def test_a_house_bot_plays_on_early_in_a_round(node, connect):
    me = await connect(node)
    await me.ask("create", bot="easy", starter="host")
    await me.push("a1")
    await me.until(ply=2)
    assert (await me.ask("draw", room=me.room, ply=2))["patch"] == {"next_draw_ply": 3}


@pytest.mark.parametrize(
    ("pushes", "score", "agreed"),
    [(59, (0, 0), False), (60, (0, 0), True), (60, (2, 1), True), (60, (1, 2), False)],
)
def test_a_house_bot_accepts_late_unless_it_leads(pushes, score, agreed):
    room, chance = room_in("opening", occupants=(ANN, BOT)), Random(0)
    game = replace(room.game, score=score)
    while game.ply < pushes:
        game = game.push(game.turn, game.ply, *chance.choice(legal_moves(view(game, game.turn))))
    request = Draw(room=room.code, ply=pushes)

    room = draws.offer(replace(room, game=game), 0, 0, request=request, settings=Settings())

    assert (room.over, room.draw_offer) == (agreed, None)
