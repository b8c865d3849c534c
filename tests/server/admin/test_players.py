"""Finding a player, and what the operator can do to one."""

import asyncio
import json
import os
import pty
import secrets
import signal
import subprocess
import sys
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

import msgspec
import pytest
import typer
from redis import RedisCluster

from cubematch_server.commands import output
from cubematch_server.players.player import Player
from cubematch_server.settings import OperatorError
from cubematch_server.store import keys
from tests.support.administrator import Operator
from tests.support.cluster import Cluster
from tests.support.friends import beat, challenge, games_of, id_of, meet
from tests.support.parties import gather, play_round, until_party
from tests.support.processes import PATIENCE, clean_environment


def put_player(stored, name, seen=0):
    """As a release that cleaned no names might have."""
    player = Player(f"p_{secrets.token_urlsafe(9)}", "Brave Otter", (b"hash",), seen, name)
    key = keys.record(keys.shard_of(player.id), "player", player.id)
    stored.set(key, b"\x01" + bytes(16) + msgspec.msgpack.encode(player), ex=3600)
    return player.id


def admin_flags(node):
    return node.command[node.command.index("--redis") :][:2]


async def found(admin, *query):
    return [one["id"] for one in await admin("find", *query)]


async def test_find_takes_an_id_a_room_and_any_link(admin, here, there, connect):
    ann, bob = await connect(here), await connect(there)
    await beat(ann, bob)
    await ann.ask("history")
    room, replay, watch = ann.room, ann.view["replay_key"], ann.view["watch_key"]
    for query in (
        room.lower(),
        replay,
        f"<{here.url}/#replay={replay}>.",
        *(f"{here.url}/#{end}" for end in (room, f"watch={watch}")),
    ):
        assert await found(admin, query) == [id_of(ann), id_of(bob)], query
    assert await found(admin, f"“{id_of(bob)}”.") == [id_of(bob)]
    assert await found(admin, f"{here.url}/#replay={room}{'x' * 16}") == []

    await admin("delete", id_of(ann), "--yes")
    assert await found(admin, f"{here.url}/#replay={replay}") == [id_of(bob)]


async def test_find_lists_a_partys_host_and_players(admin, here, there, connect):
    host, child = await connect(here), await connect(there)
    party = (await host.ask("create_party", format="arena"))["party"]
    for wire in (child, host):
        await wire.ask("join_party", party=party)
    await host.ask("start_party", party=party)
    await host.ask("end_party", party=party)
    key = (await until_party(host, phase="over"))["results_key"]
    for query in (party.lower(), f"{here.url}/#party={party}", f"{here.url}/#results={key}"):
        assert await found(admin, query) == [id_of(host), id_of(child)], query
    assert await found(admin, f"{party}{'x' * 16}") == []


async def test_find_misses_nobody_on_a_cluster_while_a_slot_moves(own):
    cluster = Cluster(own, masters=2, replicas=False)
    with RedisCluster.from_url(cluster.url, protocol=2) as stored:
        ids = [put_player(stored, "Ann") for _ in range(200)]
    shard, _ = Counter(map(keys.shard_of, ids)).most_common(1)[0]
    first = next(one for one in ids if keys.shard_of(one) == shard)
    cluster.move(shard).carry(keys.record(shard, "player", first))
    assert sorted(await found(Operator("--redis", cluster.url), "ann", "--limit", 200)) == sorted(
        ids
    )


async def test_find_pages_through_names_whatever_their_case_and_accents(admin, stored):
    whole = put_player(stored, "Łucja Żak")
    parts = [put_player(stored, f"lucja zak {seen}", seen) for seen in range(1200)]
    assert await found(admin, "LUCJA", "zak", "--limit", 2000) == [whole, *reversed(parts)]
    ended = await admin.run("admin", "find", "łucja żak", "--limit", 2)
    assert [line.split()[0] for line in ended.stdout.splitlines()] == ["Id", whole, parts[-1]]
    assert "2 of 1,201" in ended.stderr
    stored.delete(*(keys.record(keys.shard_of(one), "player", one) for one in parts))


async def test_find_sees_through_letters_of_another_script(admin, stored):
    disguised = put_player(stored, "\u041e\u0440\u0440\u043ertunist")
    assert await found(admin, "opportunist") == [disguised]
    assert await found(admin, "oppor\u200btun\udcffist") == [disguised]
    assert await found(admin, "%%%") == []


async def test_a_name_stays_text_in_the_terminal(admin, stored):
    name = "[red]Eve\x1b[2J\x9b\u202e\n"
    player = put_player(stored, name)
    for words in (["show", player], ["find", "[red]eve"], ["export", player], ["ban", player]):
        printed = (await admin.run("admin", *words)).stdout
        assert r"[red]Eve\u001b[2J\u009b\u202e\n" in printed
        assert printed.replace("\n", "").isprintable()
    assert (await admin("show", player))["player"]["name"] == name


@pytest.mark.parametrize("write", [output.say, output.print_json])
def test_a_full_disk_is_an_error_and_no_traceback(write):
    with (
        Path("/dev/full").open("w") as full,
        redirect_stdout(full),
        pytest.raises(OperatorError, match="No space left"),
    ):
        write("Zosia")


@pytest.mark.parametrize("write", [output.say, output.print_json, output.print_json_line])
def test_a_closed_pipe_is_a_failure_with_no_message(write):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe, redirect_stdout(pipe), pytest.raises(typer.Exit) as ended:
        write("Zosia")
    assert ended.value.exit_code == 1


async def test_show_says_whom_a_player_has_met_and_how_it_went(admin, here, there, connect):
    ann, bob = await connect(here, name="Ann"), await connect(there)
    await beat(bob, ann)
    await ann.ask("history")
    await ann.ask("create", bot="easy", starter="host")
    shown = await admin("show", id_of(ann))
    assert (shown["player"]["name"], shown["online"], shown["friends"]) == ("Ann", True, 1)
    assert [(one["room"], one["opponent"]) for one in shown["rooms"]] == [(ann.room, "bot_easy")]
    [game] = shown["games"]
    assert (game["result"], game["pushes"], game["opponent"]) == ("lost", 2, id_of(bob))


@pytest.mark.parametrize(("answer", "status"), [(b"\n", 1), (b"y\n", 0)])
async def test_at_a_terminal_it_asks_first(admin, here, connect, answer, status):
    child = await connect(here, name="Zosia")
    ours, theirs = pty.openpty()
    os.write(ours, answer)
    store = admin_flags(here)
    ended = subprocess.run(  # noqa: ASYNC221
        [sys.executable, "-m", "cubematch_server", "admin", *store, "delete", id_of(child)],
        env=clean_environment(),
        stdin=theirs,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    os.close(ours), os.close(theirs)
    assert ended.returncode == status, ended.stderr
    assert f"Zosia ({id_of(child)})" in ended.stderr
    assert len(await found(admin, id_of(child))) == status


async def test_ctrl_c_at_the_question_ends_it_with_no_traceback(admin, here, connect):
    child = await connect(here)
    ours, theirs = pty.openpty()
    words = "-m", "cubematch_server", "admin", *admin_flags(here), "delete", id_of(child)
    asking = await asyncio.create_subprocess_exec(
        sys.executable,
        *words,
        env=clean_environment(),
        stdin=theirs,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    await asking.stderr.readuntil(b"[y/N]")
    asking.send_signal(signal.SIGINT)
    assert b"Traceback" not in await asking.stderr.read()
    assert await asking.wait() != 0
    os.close(ours), os.close(theirs)
    assert await found(admin, id_of(child)) == [id_of(child)]


async def test_rename_reaches_a_live_game_and_a_party(admin, here, there, connect):
    pest, friend = await connect(here, name="Rude"), await connect(there)
    party = (await friend.ask("create_party", format="arena"))["party"]
    await pest.ask("join_party", party=party)
    await meet(pest, friend)
    await admin("rename", id_of(pest), "Polite")
    await friend.until(lambda view: view["players"][0]["name"] == "Polite")
    [line] = (await friend.ask("follow_party", party=party))["standings"]
    assert line["name"] == "Polite"

    await admin("rename", id_of(pest), "")
    await friend.until(lambda view: view["players"][0]["name"] == pest.player["public_name"])
    assert "can't be a name" in await admin.refusal("admin", "rename", id_of(pest), "Hard Bot")
    assert "at most 32" in await admin.refusal("admin", "rename", id_of(pest), "x" * 33)


async def test_rename_leaves_the_old_name_nowhere(admin, here, there, connect, stored):
    pest, friend = await connect(here, name="Unspeakable"), await connect(there)
    await beat(pest, friend)
    await friend.ask("start_party", party=await gather(friend, [pest, friend], rounds=1))
    await play_round([pest, friend])
    await until_party(friend, phase="over")
    await challenge(friend, pest)

    await admin("rename", id_of(pest), "Polite")

    assert [one["opponent"]["name"] for one in await games_of(friend)] == ["Polite"]
    assert b"Unspeakable" not in b"".join(filter(None, stored.mget(stored.keys())))


async def test_what_is_written_lasts_as_long_as_the_server_says(admin, here, connect, stored):
    player = await connect(here)
    await player.ask("create")
    await admin("rename", id_of(player), "Ann")
    assert 10**6 - 1000 < stored.ttl(*stored.keys(f"*:player:{id_of(player)}")) <= 10**6


async def test_each_action_is_in_the_stores_log_and_in_every_nodes(
    admin, here, there, connect, monkeypatch
):
    monkeypatch.setenv("SUDO_USER", "olga")
    player = id_of(await connect(here))
    steps = [["ban"], ["unban"], ["rename", "Secret"], ["export"], ["delete", "--yes"]]
    for command, *more in steps:
        await admin(command, player, *more)
    expected = [(command, "olga", player) for command, *_ in steps]

    def done(lines):
        return [(one["command"], one["by"], one["player"]) for one in lines]

    assert done(await admin("log", "--limit", 5)) == expected[::-1]
    for node in (here, there):
        assert (
            done(json.loads(one) for one in node.output.splitlines() if player in one) == expected
        )
        assert "Secret" not in node.output
