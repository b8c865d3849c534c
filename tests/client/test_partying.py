"""A party, in the terminal."""

import json
import re

import pytest

from cubematch_client._terminal.party import narration
from cubematch_protocol import frames
from cubematch_protocol.party import Standing
from tests.client.friendship import push


@pytest.fixture
def node(brisk):
    return brisk


@pytest.fixture
async def party(player):
    return await (await player()).create_party(format="rounds", rounds=2)


async def test_a_whole_party_is_played_and_listed(cubematch, output, player, node, me, party):
    entry = await (await player(name="[b]Jan")).join_party(party.code)
    terminal = await cubematch("play", f"{node.url}/#{party.code.lower()}", person=True)
    await terminal.answer("Waiting for the host to start. 2 players", "standings")
    await terminal.expect(r"Zosia \(you\) +0")
    await party.start()
    async for room in entry.games():
        await terminal.expect(rf"Room {room.code}: you against \[b\]Jan")
        if room.view.turn == room.view.seat:
            await push(room)
            await terminal.answer(rf"(?s){room.code}.*Your turn", "c3 #1")
        else:
            terminal.type("")
            await push(room)
        await room.until(lambda view: view.ply == 2)
        terminal.type("standings")
        await terminal.expect(rf"(?s){room.code}.*Points +Games +Lines")
        await room.resign()
    assert await terminal.finish() == 0
    await terminal.expect(r"(?s)Round 1 of 2.*Round 2 of 2.*1\.  Zosia \(you\) +4 +2.*have won")

    link = (await terminal.expect(r"certificates: (\S+)"))[1]
    assert re.search(f"(?s){party.code}.*2 players  over.*{link}", await output("parties"))
    results = json.loads(await output("parties", link, "--json"))
    assert [one["points"] for one in results["standings"]] == [4, 0]
    assert len(results["games"]) == 2


async def test_quitting_leaves_the_party_and_removal_is_explained(cubematch, output, me, party):
    said = await output("play", party.code, lines=["wyjdz"], language="pl")
    assert "Wychodzisz z turnieju" in said
    await party.lock(False)  # Its reply is the party as it is now.
    assert party.view.standings == ()

    terminal = await cubematch("play", party.code, person=True)
    await terminal.expect("Waiting for the host")
    await party.remove(me.player.id)
    assert await terminal.finish() == 1
    assert "no longer in that party" in terminal.said


async def test_play_alone_goes_back_to_a_partys_game(cubematch, me, party):
    entry = await me.join_party(party.code)
    await party.add_bot("easy")
    await party.start()
    room = await anext(entry.games())
    terminal = await cubematch("play", person=True)
    await terminal.expect(f"(?s)Party {party.code}.*Room {room.code}.*seconds left")
    await party.pause()
    await terminal.expect("The host has paused the party")
    await party.end()
    assert await terminal.finish() == 0
    assert "The final standings" in terminal.said


@pytest.mark.parametrize(
    ("state", "fields", "told"),
    [
        ("ready", {"round": 0, "starts": 13_000}, "Round 2 of 3 starts in 13 seconds."),
        ("ready", {"round": 0, "ends": 120_000}, "Round 2 of 3 follows once the others finish"),
        ("sitting_out", {"round": 2, "ends": 1000}, "The results come once the others finish"),
        ("ready", {"round": 0}, "The next round needs two players."),
        ("ready", {"format": "arena", "ends": 300_000}, "The arena has 5 minutes left."),
        ("ready", {"round": 0, "paused": True}, "The host has paused the party."),
        ("away", {"round": 0, "paused": True}, "Type join to play on."),
    ],
)
def test_a_player_with_no_game_is_told_what_comes_next(state, fields, told):
    you = Standing(name="Ola", place=1, points=0, played=0, lines=0, opponent_points=0, state=state)
    usual = {"phase": "playing", "format": "rounds", "rounds": 3, "mode": "classic", "minutes": 5}
    view = frames.Party(party="K7QM2XAB", standings=(you,), games=(), now=0, **usual | fields)
    assert told in narration.outlook(view, narration.stage(view, you), now=0).plain
