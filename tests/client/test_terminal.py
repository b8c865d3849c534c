"""`cubematch play`, as a real process."""

import asyncio
import re
import signal
from functools import partial

import pytest

from cubematch_client import Client
from cubematch_client._terminal.wording import words
from tests.client.terminal import typed
from tests.support.games import scripted
from tests.support.themes import NAMES, make_theme


@pytest.fixture
def play(cubematch):
    return partial(cubematch, "play")


@pytest.mark.parametrize(
    ("ending", "verdict"), [("match", "You win!"), ("steal", "[b]Ola[/b] steals the win!")]
)
async def test_a_whole_game_from_a_pipe(play, node, ending, verdict):
    setup, moves = scripted(ending)
    node.next_deal(setup)
    terminal = await play("--younger", "me")
    opening, *pushes = typed(moves[::2])
    terminal.type("b2", opening, "match", "z9 fox", *pushes, "MATCH!")
    code = (await terminal.expect(rf"{node.url}/#(\w+)"))[1]
    async with Client(node.url, name="[b]Ola[/b]") as guest:
        room = await guest.join(code)
        await room.play(lambda views, _: moves[views[-1].ply])
    assert await terminal.finish() == 0
    for saying in ("always a1", "no line yet", "no hole z9", verdict, "Seal checked"):
        assert saying in terminal.said
    assert len(re.findall(r"\*\w+\*", terminal.said.partition("> MATCH!")[2])) == 5
    assert "\x1b" not in terminal.said


async def test_the_end_of_input_keeps_the_game_for_the_next_run(play):
    first = await play("--bot", "easy", "--younger", "me", "--turn-seconds=600")
    assert await first.run("") == 0
    await first.expect(r"(?s)\d+ seconds left.*Your seat is kept")
    name = (await first.expect("You are (.+)\\.\n"))[1]
    second = await play()
    assert await second.run("resign") == 0
    await second.expect(rf"(?s)You are {name}.*unfinished game.*You resigned.*Seal checked")


async def test_a_link_names_the_server_and_ctrl_c_keeps_the_seat(play, node, dead_url):
    async with Client(node.url) as host:
        room = await host.create(starter="guest")
        terminal = await play(f"{node.url}/#{room.code.lower()}", "--server", dead_url)
        await terminal.expect("You start")
        terminal.process.send_signal(signal.SIGINT)
        assert await terminal.finish() == 130
        await terminal.expect(f"To come back: .* play {node.url}/#{room.code}")
        view = await room.until(lambda view: view.board and not view.players[1].online)
        assert view.phase == "opening"


async def test_cards_that_are_not_the_deals_break_the_seal(play, relay):
    def swap_cards(frame):
        if frame["type"] == "reveal":
            frame["patch"]["result"]["cards"].reverse()
        return [frame]

    relay.rewrite = swap_cards
    terminal = await play("--server", relay.url, "--bot", "easy", "--younger", "me")
    assert await terminal.run("resign") == 1
    await terminal.expect("SEAL IS BROKEN")


@pytest.mark.parametrize(
    ("swapped", "status", "verdict"), [(False, 0, "Seal checked"), (True, 1, "SEAL IS BROKEN")]
)
async def test_a_later_rounds_seal_outlives_the_run(
    play, start_node, tmp_path, swapped, status, verdict
):
    node = start_node(pause_seconds=0.01)
    setup, moves = scripted("match")
    node.next_deal(setup)
    first = await play("--mode=points", "--younger=me", "--server", node.url)
    code = (await first.expect(r"Your room is (\w+)"))[1]
    async with Client(node.url) as guest:
        room = await guest.join(code)
        first.type(*typed(moves[::2]), "match")
        playing = asyncio.create_task(room.play(lambda views, _: moves[views[-1].ply]))
        await first.expect(r"(?s)Seal checked.*Your cube")
        assert await first.run() == 0
        if swapped:
            profile = tmp_path / "profile.json"
            profile.write_text(profile.read_text().replace(room.seal, "0" * 64))
        second = await play(code, "--server", node.url)
        assert await second.run("resign") == status
        await playing
    await second.expect(verdict)


@pytest.mark.parametrize(
    ("language", "saying"), [("en", "is being upgraded"), ("pl", "Trwa aktualizacja serwera")]
)
async def test_not_yet_is_explained(play, relay, language, saying):
    error = {"type": "error", "code": "not_yet", "message": "later"}
    relay.answer = lambda request: error if request["type"] == "create" else None
    terminal = await play("--server", relay.url, language=language)
    assert await terminal.run() == 1
    assert saying in terminal.said


async def test_with_no_server_it_says_how_to_start_one(play, dead_url):
    terminal = await play("--server", dead_url)
    assert await terminal.run() == 1
    await terminal.expect(f"(?s){dead_url}.*cubematch-server")


async def test_an_address_that_answers_but_is_no_use_gets_its_cause(play, node):
    terminal = await play("--server", f"{node.url}/elsewhere")
    assert await terminal.run() == 1
    await terminal.expect("Can't connect to .*/elsewhere:\n.*HTTP 404")
    terminal = await play("--server", f"{node.url}/elsewhere", language="pl")
    assert await terminal.run() == 1
    await terminal.expect("serwer odpowiada kodem HTTP 404")


@pytest.mark.parametrize(
    ("arguments", "status", "reason"),
    [
        (["222222"], 1, "no such game"),
        (["hello"], 2, "not a room's code"),
        (["222222", "--bot", "easy"], 2, "can't go"),
        (["--quick", "--bot", "easy"], 2, "Choose one of"),
        (["--quick", "--younger", "me"], 2, "always tosses"),
        (["http://127.0.0.1/#watch=key"], 2, "watch http://127.0.0.1/#watch=key"),
        (["--server", "ftp://x"], 2, "not a server's address"),
    ],
)
async def test_a_wrong_start_gets_its_reason(play, arguments, status, reason):
    terminal = await play(*arguments)
    assert await terminal.run() == status
    await terminal.expect(reason)


@pytest.mark.parametrize(
    ("encoding", "name", "turn"),
    [("utf-8", "Żółw", "Twój"), ("iso8859-2", "Żółw", "Twój"), ("ascii", "Zolw", "Twoj")],
)
async def test_polish_in_any_encoding(play, encoding, name, turn):
    terminal = await play("--bot=easy", "--younger=them", language="pl_PL", encoding=encoding)
    assert await terminal.run(name, "pomoc", "poddaje sie") == 0
    await terminal.expect(f"(?s){turn} ruch.*> {name}\n.*Na zmian.*Nikt nie wygrywa")
    assert "?" not in terminal.said.partition("> pomoc")[2]


async def test_a_whole_game_in_polish_with_a_theme(play, start_node, tmp_path):
    node = start_node("--theme", str(make_theme(tmp_path / "theme")))
    setup, moves = scripted("match")
    node.next_deal(setup)
    words.rename(NAMES)
    terminal = await play("--server", node.url, "--younger", "me", language="pl")
    terminal.type(*typed(moves[::2]), "match")
    code = (await terminal.expect(rf"{node.url}/#(\w+)"))[1]
    async with Client(node.url) as guest:
        room = await guest.join(code)
        await room.play(lambda views, _: moves[views[-1].ply])
    assert await terminal.finish() == 0
    await terminal.expect(f"(?s)pięć razy {NAMES[room.view.result.character]}.*Wygrywasz!")
    assert "Dalmat" not in terminal.said
