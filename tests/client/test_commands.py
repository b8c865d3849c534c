"""The lobby in the terminal, as real processes."""

import asyncio
import re
from importlib import metadata

import pytest

from cubematch_client import Client, Refused
from tests.client.friendship import give_up_after_two_pushes, greedy, lobby_with
from tests.client.terminal import token_in, typed
from tests.support.games import scripted


async def test_a_quick_match_with_its_rating_file_and_rematch(cubematch, output, start_node):
    node = start_node()
    terminal = await cubematch("play", "--quick", "--turn-seconds=600", "--server", node.url)
    await terminal.expect(r"(?s)120 s a turn.*Nobody else is waiting")
    async with Client(node.url) as rival:
        room = await rival.quick_match(turn_seconds=120)
        terminal.type(*[""] * (room.view.turn != room.view.seat), "c3 #1", "quit")
        await terminal.expect("rated: you 1500")
        playing = asyncio.create_task(room.play(greedy))
        assert await terminal.finish() == 0
        await room.until(lambda view: view.ply >= 2)
        terminal = await cubematch("play", "--server", node.url)
        terminal.type("resign", "save", "rematch", "resign")
        await playing
        await terminal.expect("You have offered a rematch")
        await room.rematch()
        assert await terminal.finish() == 0
    await terminal.expect(
        r"(?s)was 1500, and is now 1[0-4].. \(prov.*Saved.*Games won: you 0, .* 1"
    )
    shown = await output("replay", f"cubematch-{room.code}.json")
    assert re.search(r"(?s)Checked.*as dealt.*Push 2: .*resigns", shown)


async def test_whoever_tires_of_the_queue_can_have_a_bot(output, start_node):
    said = await output("play", "--quick", "--server", start_node().url, lines=["bot", "resign"])
    assert "you against Medium bot" in said


async def test_a_live_lobby_shows_a_table_open_and_close(cubematch, start_node):
    node = start_node()
    terminal = await cubematch("lobby", "--live", "--server", node.url)
    await terminal.expect("No table is open")
    async with Client(node.url) as host:
        room = await host.create(listed=True)
        await terminal.expect(room.code)
    await terminal.expect(f"(?s){room.code}.*No table is open")


async def test_an_open_table_is_listed_and_a_program_is_marked(cubematch, output, node):
    await (await cubematch("me", "rename", "Zosia")).run()
    host = await cubematch("play", "--open", "--mode=points")
    code = (await host.expect(r"Your room is (\w+)"))[1]
    async with Client(node.url, bot=True) as robot:
        await lobby_with(robot, lambda lobby: code in {one.room for one in lobby.tables})
        listing = await output("lobby", profile="other.json")
        assert re.search(rf"{code}  \w+ \w+ +points", listing)
        assert "Zosia" not in listing
        await robot.join(code)
        await host.expect(rf"(?s)against {robot.player.name} \(bot\).*Score: you 0.*Your cards")


async def test_each_round_of_a_points_game_is_revealed_to_player_and_watcher(
    cubematch, output, start_node
):
    node = start_node(pause_seconds=0.01)
    setup, moves = scripted("steal")
    node.next_deal(setup)
    terminal = await cubematch("play", "--mode=points", "--younger=me", "--server", node.url)
    code = (await terminal.expect(r"Your room is (\w+)"))[1]
    async with Client(node.url, name="Ola") as guest:
        room = await guest.join(code)
        terminal.type("watch")
        link = (await terminal.expect(r"\S+#watch=\S+"))[0]
        watcher = await cubematch("watch", link, profile="other.json", language="pl")
        await watcher.expect("Punkty")
        terminal.type(*typed(moves[::2]), "match")
        playing = asyncio.create_task(room.play(lambda views, _: moves[views[-1].ply]))
        await terminal.expect(r"(?s)they steal 2 points.*you 0, Ola 2.*Seal checked.*Your cube")
        await room.resign()
        await playing
    assert await terminal.finish() == await watcher.finish() == 0
    assert terminal.said.count("Seal checked") == watcher.said.count("Pieczęć sprawdzona") == 2
    await watcher.expect(r"(?s)Ola kradnie rundę.*Ola się poddaje")
    replay = await output("replay", (await terminal.expect(r"\S+#replay=\S+"))[0])
    assert re.search(r"(?s)Ola steals the round.*Round 2, as dealt.*Ola 2.*Ola resigns", replay)


async def test_history_is_paged_and_a_game_is_saved_once(output, node, tmp_path):
    assert "no finished games" in await output("history")
    async with Client(node.url, token=token_in(tmp_path, node)) as me, Client(node.url) as rival:
        for _ in range(11):
            room = await me.create()
            await give_up_after_two_pushes(room, await rival.join(room.code))
    first, second = await asyncio.gather(output("history"), output("history", "--page=2"))
    assert (first.count("beat you  you resigned"), second.count("#replay=")) == (10, 1)
    assert ("history --page 2" in first, "Older" in second) == (True, False)

    link, file = re.search(r"\S+#replay=\S+", second)[0], tmp_path / "game.json"
    await output("replay", link, "--save", "game.json")
    file.write_text(changed := file.read_text().replace('"resign"', '"match"'))
    refused, kept = await asyncio.gather(
        output("replay", "game.json", status=1),
        output("replay", link, "--save", "game.json", status=1),
    )
    assert "do not lead to its result" in refused
    (tmp_path / "games.jsonl").write_text(changed * 2)
    assert "a game on each line" in await output("replay", "games.jsonl", status=1)
    assert ("Can't save" in kept, file.read_text()) == (True, changed)


async def test_the_leaderboard_shows_names_as_text(output, relay):
    best = [{"id": "p", "name": "[b]\x1b[2JOla", "rating": 1712, "games": 31}]
    board = {"type": "leaderboard", "players": best}
    relay.answer = lambda request: board if request.get("ladder") == "bots" else None
    said = await output("leaderboard", "--bots", "--server", relay.url)
    assert "1.  [b][2JOla  1712  31 games" in said


async def test_a_player_is_renamed_carried_over_and_deleted(output, node, tmp_path):
    assert re.search("You are Żaneta.\nStrangers see", await output("me", "rename", "Żaneta"))
    token, offer = token_in(tmp_path, node), await output("me", "transfer")
    assert "█" in offer
    link = re.search(r"\S+#transfer=\S+", offer)[0]
    await output("me", profile="phone.json")
    await output("me", "transfer", link, lines=["no"], status=1, profile="phone.json")
    taken = await output("me", "transfer", link, lines=["yes"], profile="phone.json")
    assert "You are Żaneta" in taken
    assert "used up" in await output("me", "transfer", link, status=1, profile="third.json")

    assert "Nothing has changed" in await output("me", "delete", status=1)
    elsewhere = node.url.replace("127.0.0.1", "localhost")
    assert "no player" in await output("me", "--server", elsewhere, "delete", lines=["yes"])
    assert "usunięty" in await output("me", "delete", lines=["tak"], language="pl")
    assert token not in (tmp_path / "profile.json").read_text()
    with pytest.raises(Refused):
        await Client(node.url, token=token).__aenter__()


async def test_the_version_is_the_packages(cubematch):
    terminal = await cubematch("--version")
    assert await terminal.run() == 0
    assert terminal.said.split() == ["cubematch", metadata.version("cubematch")]
