"""What a released server stored opens whole on today's, and its games play on to their ends."""

import asyncio
import hashlib
from random import Random

import msgspec
import pytest

from cubematch_protocol.replay import SavedGame
from cubematch_protocol.replay_check import check
from cubematch_protocol.view import View
from tests.release.playback import Playback, Vocabulary
from tests.release.stage import PINNED, RELEASES, read_lines
from tests.release.stored import FORMS, facts_of, open_to_new_games, opened
from tests.support.games import greedy
from tests.support.processes import PATIENCE

pytestmark = [
    pytest.mark.parametrize("form", FORMS),
    pytest.mark.parametrize("release", RELEASES),
]

HOURS_LATER_MS = 2 * 60 * 60 * 1000


@pytest.fixture
def facts(release):
    return facts_of(PINNED / release)


async def test_it_opens_whole_and_plays_on(release, form, facts, tmp_path):
    rooms = facts["rooms"]
    async with opened(PINNED / release, form, tmp_path) as stage:
        reading = read_lines(PINNED / release / "stored/reading.jsonl")
        await Playback(stage, Vocabulary.of(release)).play(reading)
        open_to_new_games(stage, facts)

        tablet = await stage.player(transfer=facts["transfer"])
        assert tablet.player["name"] == "Babcia"
        host = await stage.player(token=rooms["classic waiting"]["tokens"][0])
        assert (await host.ask("create", key="once"))["room"] == rooms["classic waiting"]["room"]
        lobby = await tablet.ask("lobby")
        while not lobby["tables"]:
            lobby = await tablet.receive()
        assert [table["room"] for table in lobby["tables"]] == [rooms["open table"]["room"]]
        assert lobby["pools"] == []

        before = await rated_games(tablet)
        live = [room for room in rooms.values() if room["phase"] not in ("over", "between")]
        views = await asyncio.gather(*(play_on(stage, room) for room in live))
        rated = {player["id"] for view in views for player in view["players"]} & before.keys()
        assert len(rated) == 4
        assert await rated_games(tablet) == {one: before[one] + (one in rated) for one in before}

        offered = rooms["rematch offered"]
        host = await stage.player(token=offered["tokens"][0])
        await host.ask("join", room=offered["room"])
        await host.ask("rematch", room=offered["room"])
        again = offered | {"room": host.view["next_room"], "seal": None}
        assert sum((await play_on(stage, again))["series"]) == 2


async def test_its_timers_run_out_with_nobody_there(release, form, facts, tmp_path):
    rooms = facts["rooms"]
    async with opened(PINNED / release, form, tmp_path, HOURS_LATER_MS) as stage:
        caller = await stage.player(token=rooms["classic calling"]["tokens"][0])
        async with asyncio.timeout(PATIENCE):
            while not (games := (await caller.ask("history"))["games"]):
                await asyncio.sleep(0.05)
        assert (games[0]["result"]["reason"], games[0]["result"]["winner"]) == ("match", 0)
        assert max((await play_on(stage, rooms["points between"]))["score"]) >= 5
        # Nobody loses on time to an outage.
        await play_on(stage, rooms["timed"])


async def rated_games(wire):
    boards = [await wire.ask("leaderboard", ladder=ladder) for ladder in ("people", "bots")]
    return {player["id"]: player["games"] for board in boards for player in board["players"]}


async def play_on(stage, room):
    """Play a room out, see that it made a lawful game from the stored deal, and give its view."""
    seats = [await stage.player(token=token) for token in room["tokens"]]
    if room["phase"] == "waiting":
        seats.append(await stage.player(token=room.get("invited")))
    view, *_ = await asyncio.gather(*(play_seat(seat, room["room"]) for seat in seats))
    assert view["result"]["reason"] in ("match", "steal", "draw")
    for seat in seats:
        assert (await seat.ask("history"))["games"][0]["key"] == view["replay_key"]
    game = (await seats[0].ask("replay", key=view["replay_key"]))["game"]
    check(msgspec.convert(game, SavedGame))
    assert room["seal"] in (None, hashlib.sha256(game["rounds"][0]["deal"].encode()).hexdigest())
    return view


async def play_seat(wire, room):
    chance = Random(room)
    reply = await wire.ask("join", room=room)
    assert reply["type"] == "room", reply
    while True:
        view = await wire.until(lambda v: v["phase"] == "over" or v.get("turn") == v["seat"])
        if view["phase"] == "over":
            return view
        if view["phase"] == "calling":
            reply = await wire.ask("match", room=room)
        else:
            reply = await wire.push(*greedy(msgspec.convert(view, View), chance))
        assert reply["type"] != "error", reply
