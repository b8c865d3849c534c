"""`export`, `import` and the data folder, as an operator meets them."""

import os
import re
import signal
import subprocess
import sys
from base64 import b64decode

import pytest

from tests.support.commands import command
from tests.support.needs import need
from tests.support.processes import Node, Redis, eventually

NO_REDIS = {"PATH": ""}


def refusal(*words, env=None):
    [line] = command(*words, status=1, env=env).said.splitlines()
    return line


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}


@pytest.fixture
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("d")


@pytest.fixture
def home(own, data):
    """Start a server with no --redis, on a machine that has Redis or lacks it."""

    def start(installed):
        return own(Node, None, "--data", data, env={} if installed else NO_REDIS)

    return start


@pytest.fixture
def begun(table):
    """Play one push, and give the host's wire."""

    async def begin(node):
        host, _ = await table(node)
        await host.push("a1")
        await host.until(ply=1)
        return host

    return begin


@pytest.fixture
def goes_on(connect):
    async def check(node, host):
        back = await connect(node, token=host.token)
        view = (await back.insist("join", room=host.room))["view"]
        return (view["ply"], view["board"]) == (1, host.view["board"])

    return check


async def test_a_home_with_no_redis_keeps_its_games_over_a_restart(home, begun, goes_on, data):
    host = await begun(node := home(installed=False))
    assert node.stop(signal.SIGINT) == 0
    assert (data / "games.jsonl").stat().st_mode & 0o777 == 0o600
    assert await goes_on(node.start(), host)


async def test_a_home_with_no_redis_keeps_what_it_has_saved_over_a_crash(
    home, begun, goes_on, data
):
    host = await begun(node := home(installed=False))
    for _ in range(2):  # The first save may have begun before the push, but not the second.
        later = (await begun(node)).room
        eventually(lambda code=later: f'"name":"{code}"' in (data / "games.jsonl").read_text())
    node.kill()
    (data / "games.jsonl.x.partial").write_text("half a save")

    assert await goes_on(node.start(), host)
    assert not (data / "games.jsonl.x.partial").exists()


async def test_redis_is_installed_and_then_removed(home, begun, goes_on, data):
    need("redis-server")
    host = await begun(before := home(installed=False))
    assert "Another cubematch-server is using" in refusal("--data", data)
    before.stop()
    saved = files(data)["games.jsonl"]

    after = home(installed=True)
    assert "Moved the saved games to Redis: 3 added." in after.output
    assert await goes_on(after, host)
    assert (data / "games-before-redis-1.jsonl").read_bytes() == saved
    assert "Wrote 3 records" in command("export", "-", "--data", data).said
    after.stop()

    assert "are kept by Redis" in refusal("--data", data, env=NO_REDIS)
    assert await goes_on(after.start(), host)
    assert after.output.count("Moved") == 1


def test_two_processes_never_save_to_one_file(home, data):
    home(installed=False)
    for words in ([], ["import", data / "games.jsonl"]):
        assert "Another cubematch-server is using" in refusal(*words, "--data", data, env=NO_REDIS)


@pytest.mark.parametrize("env", [NO_REDIS, {}], ids=["in process", "moving to Redis"])
@pytest.mark.parametrize(("version", "fault"), [(1, "is damaged"), (2, "is from a newer")])
def test_a_bad_saved_file_stops_the_start_and_is_left_alone(data, env, version, fault):
    (data / "games.jsonl").write_text(f'{{"type":"cubematch-backup","version":{version}}}\n')
    before = files(data)
    assert f"{data / 'games.jsonl'} {fault}" in refusal("--data", data, env=env)
    assert files(data) == before


def test_a_redis_on_path_that_is_too_old_is_passed_over(own, tmp_path):
    (old := tmp_path / "redis-server").write_text("#!/bin/sh\necho Redis server v=6.0.16\n")
    old.chmod(0o755)
    assert "Store: in this process" in own(Node, None, env={"PATH": str(tmp_path)}).output


async def test_a_home_moves_to_a_real_redis(home, begun, goes_on, data, redis, start_node):
    host = await begun(node := home(installed=False))
    node.stop()

    piped = command("export", "-", "--data", data).stdout
    said = command("import", "-", "--redis", redis.url, input=piped).said

    assert "Read 3 records (player: 2, room: 1): 3 added." in said
    assert set(files(data)) == {"games.jsonl"}
    assert await goes_on(start_node(), host)


async def test_a_live_redis_is_backed_up_and_restored_anywhere(
    start_node, redis, begun, goes_on, home, data, tmp_path
):
    host, backup = await begun(start_node()), tmp_path / "moje gry.jsonl"
    command("export", backup, "--redis", redis.url)
    assert backup.stat().st_mode & 0o777 == 0o600
    stored = b"".join(map(b64decode, re.findall(r'"value": ?"([^"]+)"', backup.read_text())))
    assert host.player["id"].encode() in stored
    assert host.token.encode() not in stored
    await host.ask("resign", room=host.room)

    said = command("import", backup, "--redis", redis.url).said
    assert "left out because the store has another version" in said
    assert "--replace" in said
    assert (await host.ask("join", room=host.room))["view"]["phase"] == "over"

    command("import", backup, "--data", data, env=NO_REDIS)
    assert await goes_on(home(installed=False), host)


async def test_a_cluster_is_backed_up_and_restored(own, begun, goes_on):
    masters = [own(Redis, "--cluster-enabled", "yes") for _ in range(3)]
    for master, slots in zip(masters, [(0, 5000), (5001, 11000), (11001, 16383)], strict=True):
        master.client.execute_command("CLUSTER", "ADDSLOTSRANGE", *slots)
        master.client.execute_command("CLUSTER", "MEET", "127.0.0.1", masters[0].port)
    eventually(lambda: all(one.client.cluster("info")["cluster_state"] == "ok" for one in masters))
    node = own(Node, masters[0].url)
    hosts = [await begun(node) for _ in range(20)]

    exported = command("export", "-", "--redis", masters[1].url)
    node.kill()
    for master in masters:
        master.client.flushall()
    imported = command("import", "-", "--redis", masters[2].url, input=exported.stdout)

    assert "60 added" in imported.said
    node.start()
    assert all([await goes_on(node, host) for host in hosts])


def test_a_damaged_backup_loads_nothing(redis, tmp_path):
    (backup := tmp_path / "backup").write_text(
        '{"type":"cubematch-backup","version":1}\n'
        '{"type":"record","kind":"player","name":"anna","value":"AQ=="}\n'
    )
    assert f"{backup} is damaged" in refusal("import", backup, "--redis", redis.url)
    assert redis.client.dbsize() == 0


def test_export_writes_over_a_file_only_when_told_to(redis, tmp_path):
    (backup := tmp_path / "backup").write_text("last night's")
    assert "--replace" in refusal("export", backup, "--redis", redis.url)
    assert backup.read_text() == "last night's"
    command("export", backup, "--replace", "--redis", redis.url)
    assert "cubematch-backup" in backup.read_text()


def test_a_backup_that_a_closed_pipe_cuts_off_is_reported(redis):
    reading, writing = os.pipe()
    os.close(reading)
    words = [sys.executable, "-m", "cubematch_server", "export", "-", "--redis", redis.url]
    ended = subprocess.run(words, stdout=writing, stderr=subprocess.PIPE, text=True, timeout=60)
    os.close(writing)
    [line] = ended.stderr.splitlines()
    assert ended.returncode == 1
    assert line.endswith("standard output (Broken pipe), so there is no new backup.")


@pytest.mark.parametrize("words", [["admin", "announce"], ["export-games", "--since", "whenever"]])
def test_a_mistake_in_the_command_line_exits_with_2(redis, words):
    command(*words, "--redis", redis.url, status=2)


def test_mistakes_are_named(redis, data):
    assert "no games in" in refusal("export", data / "out", "--data", data / "typo")
    assert "after `export`" in refusal("--redis", redis.url, "export", data / "out", "--data", data)
    assert "Can't write" in refusal("export", data / "no" / "out", "--redis", redis.url)
    assert "is not a file" in refusal("export", data, "--redis", redis.url)
    assert "Can't read" in refusal("import", data / "missing", "--data", data)
    assert files(data) == {}
