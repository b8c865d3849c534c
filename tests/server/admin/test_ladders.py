"""Ratings, suspicious runs, and bots that strangers can meet."""

import pytest

from cubematch_server.admin import actions
from cubematch_server.hosting.admin_access import open_access
from cubematch_server.results.runs import Suspicion
from cubematch_server.settings import OperatorError
from tests.support.administrator import next_of
from tests.support.friends import beat, challenge, id_of
from tests.support.ladder import give_place


async def board(wire):
    return [one["id"] for one in (await wire.ask("leaderboard"))["players"]]


async def listed_as(viewer, bot, name):
    """Wait until the lobby shows a bot by this name, or with None, not at all."""
    lobby = await viewer.ask("lobby")
    while {one["id"]: one["name"] for one in lobby.get("bots", ())}.get(id_of(bot)) != name:
        lobby = await next_of(viewer, "lobby")


async def test_a_ban_hides_a_place_and_a_reset_ends_it(admin, here, there, connect, their_redis):
    cheat, child = await connect(here), await connect(there)
    give_place(their_redis, id_of(cheat), 2000)
    await admin("ban", id_of(cheat))
    assert id_of(cheat) not in await board(child)
    await admin("unban", id_of(cheat))
    assert (await admin("show", id_of(cheat)))["career"]["rank"] == 1

    assert "--yes" in await admin.refusal("admin", "reset-rating", id_of(cheat))
    assert id_of(cheat) in await board(child)
    await admin("reset-rating", id_of(cheat), "--yes")
    assert id_of(cheat) not in await board(child)
    assert "rating" not in (await cheat.ask("profile"))["player"]


async def test_a_suspicious_run_is_listed_until_the_rating_is_reset(
    admin, here, connect, their_redis, tmp_path
):
    await beat(farmer := await connect(here), await connect(here))
    async with open_access(their_redis.url, tmp_path) as access:
        room = await access.services.rooms.read(farmer.room)
        await access.services.suspects.report(id_of(farmer), Suspicion("newcomers", 10, 12), room)
    [run] = await admin("suspects")
    assert (run["id"], run["reason"], run["wins"]) == (id_of(farmer), "newcomers", 10)
    assert (await admin("export", id_of(farmer)))["ladders"]["suspicious_runs"]
    await admin("reset-rating", id_of(farmer), "--yes")
    assert await admin("suspects") == []


async def test_a_bots_name_shows_only_while_it_is_approved(admin, here, there, connect):
    bot, child = await connect(here, name="Deep Cube", bot=True), await connect(there, name="Ola")
    generated = bot.player["public_name"]
    await bot.ask("take_challenges")
    await listed_as(child, bot, generated)
    assert [one["name"] for one in await admin("bot-names")] == ["Deep Cube"]
    assert "not a declared bot" in await admin.refusal("admin", "approve", id_of(child), "Ola")

    await admin("approve", id_of(bot), "Deep Cube")
    assert await admin("bot-names") == []
    await listed_as(child, bot, "Deep Cube")
    await bot.ask("join", room=await challenge(child, bot))
    await child.until(lambda view: view["players"][-1]["name"] == "Deep Cube")
    await admin("unapprove", id_of(bot))
    await child.until(lambda view: view["players"][-1]["name"] == generated)


async def test_only_the_name_that_the_operator_read_is_approved(
    admin, here, connect, their_redis, tmp_path
):
    bot = await connect(here, name="Nice", bot=True)
    async with open_access(their_redis.url, tmp_path) as access:
        [as_read] = await access.players(id_of(bot))
        await bot.ask("rename", name="Rude")
        with pytest.raises(OperatorError, match="just changed its name"):
            await actions.approve_name(access, as_read, "Nice")
    assert "name is 'Rude'" in await admin.refusal("admin", "approve", id_of(bot), "Nice")
    assert "public_name" in (await bot.ask("profile"))["player"]


async def test_a_ban_keeps_players_and_listed_bots_apart(admin, here, there, connect):
    bot, pest, child = await connect(here, bot=True), await connect(there), await connect(there)
    await bot.ask("take_challenges")
    await listed_as(child, bot, bot.player["name"])
    waiting = await challenge(pest, bot)
    await admin("ban", id_of(pest))
    assert await bot.refusal("join", room=waiting) == "no_such_room"
    assert await pest.refusal("create", opponent=id_of(bot)) == "banned"

    waiting = await challenge(child, bot)
    await admin("ban", id_of(bot))
    await listed_as(child, bot, None)
    assert await bot.refusal("join", room=waiting) == "banned"
    assert await bot.refusal("take_challenges") == "banned"
    assert await (await connect(there)).refusal("create", opponent=id_of(bot)) == "cannot_challenge"
