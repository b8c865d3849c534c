"""`cubematch-server`, as an operator meets it."""

import os
import re
import signal
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import redis

from cubematch_server.hosting import urls
from cubematch_server.hosting.durability import judge
from cubematch_server.hosting.open_store import open_store
from cubematch_server.settings import OperatorError
from tests.support.games import scripted
from tests.support.needs import need
from tests.support.processes import PATIENCE, Node, Redis, clean_environment, eventually, free_port
from tests.support.wire import play


def refusal(tmp_path, *flags, **env):
    """The one line with which the server declines to start."""
    ended = subprocess.run(
        [sys.executable, "-m", "cubematch_server", "--data", tmp_path, *flags],
        env=clean_environment(CUBEMATCH_PORT="0", **env),
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (ended.returncode, ended.stdout) == (1, "")
    [line] = ended.stderr.splitlines()
    return line


def child_pid(node):
    client = redis.Redis(unix_socket_path=str(node.folder / "data" / "redis.sock"), protocol=2)
    return client.info()["process_id"]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "state=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


@pytest.fixture
def home(tmp_path_factory):
    """A node with no --redis on a machine that has Redis, in a folder with a short name."""
    need("redis-server")
    node = Node(tmp_path_factory.mktemp("h"), None).start()
    yield node
    node.stop()
    node.assert_no_bugs()


def test_the_version_is_the_projects():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    said = subprocess.check_output([sys.executable, "-m", "cubematch_server", "--version"])
    assert said.decode().split() == ["cubematch-server", project["version"]]


def test_a_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"Port {port} is in use" in refusal(tmp_path, "--port", port)
    assert not list(tmp_path.iterdir())


def test_an_unreachable_redis(tmp_path):
    place = f"127.0.0.1:{free_port()}"
    line = refusal(tmp_path, CUBEMATCH_REDIS=f"redis://:hunter2@{place}")
    assert f"Can't use Redis at {place}" in line
    assert "hunter2" not in line


def test_a_wrong_password(tmp_path, own):
    server = own(Redis, "--requirepass", "right")
    line = refusal(tmp_path, "--redis", f"redis://:hunter2@127.0.0.1:{server.port}")
    assert "password" in line
    assert "hunter2" not in line


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "http://:hunter2@127.0.0.1",
        "redis://:hunter2/x@127.0.0.1",
        "redis://:12/hunter2@127.0.0.1",
        "redis://:12?hunter2@127.0.0.1",
        "redis://:12#hunter2@127.0.0.1",
        "redis://?hunter2=1",
        "redis://127.0.0.1/games",
        "redis://127.0.0.1?protocol=3",
        "redis://127.0.0.1?decode_responses=True",
        "redis://127.0.0.1?ssl_ca_certs=hunter2",
        "unix://redis.sock",
        "redis+sentinel://:hunter2@127.0.0.1",
        "redis+sentinel://:12/hunter2@127.0.0.1/games",
        "redis+sentinel://127.0.0.1,/games",
        "redis+sentinel://127.0.0.1:hunter2/games",
        "redis+sentinel://127.0.0.1/games/hunter2",
        "redis+sentinel://127.0.0.1/games?ssl_ca_certs=hunter2",
        "unix+sentinel://127.0.0.1/games",
        "redis://127.0.0.1?sentinel_password=hunter2",
    ],
)
def test_a_bad_url(url):
    with pytest.raises(OperatorError, match="URL is not valid") as refused:
        urls.source_at(url)
    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize(
    ("url", "place"),
    [
        ("redis://127.0.0.1/", "127.0.0.1:6379"),
        (
            "rediss+sentinel://:hunter2@127.0.0.1,[::1]:5000/games/2?sentinel_password=hunter2",
            "the master games of the sentinels 127.0.0.1:26379, ::1:5000",
        ),
        ("rediss://me:a%2Fb@127.0.0.1:7000/3?ssl_check_hostname=no", "127.0.0.1:7000"),
        ("unix://:hunter2@/run/redis.sock?db=3", "/run/redis.sock"),
    ],
)
def test_a_good_url(url, place):
    assert urls.place(urls.source_at(url)) == place


@pytest.mark.parametrize("value", ["ten", "0", "-1", "nan", "inf"])
def test_a_bad_setting(tmp_path, value):
    assert "CUBEMATCH_HISTORY_SECONDS" in refusal(tmp_path, CUBEMATCH_HISTORY_SECONDS=value)


def test_a_count_is_whole(tmp_path):
    assert "a whole number" in refusal(tmp_path, CUBEMATCH_REQUESTS_PER_5_SECONDS="0.5")


def test_a_misspelt_variable_is_warned_of_and_another_programs_is_not(own, redis):
    misspelt = {"REDIS_URL": "REDIS", "CONTCT": "CONTACT", "GUESTS_AN_HOUR": "GUESTS_PER_HOUR"}
    others = "SERVER", "PROFILE", "DOMAIN", "SUBNET", "IPV6", "SITE", "NODES", "BIND", "URL", "ROOM"
    node = own(Node, redis.url, env={f"CUBEMATCH_{name}": "1" for name in (*misspelt, *others)})
    warned = re.findall(r"CUBEMATCH_(\w+) is not a setting.* CUBEMATCH_(\w+)\?", node.output)
    assert dict(warned) == misspelt


@pytest.mark.parametrize(
    ("words", "how"), [([], signal.SIGINT), (["export", "backup"], signal.SIGTERM)]
)
def test_a_signal_while_the_store_opens_leaves_no_redis_running(tmp_path, words, how):
    (stuck := tmp_path / "redis-server").write_text(
        '#!/bin/sh\n[ "$1" = --version ] && echo v=7 && exit\necho $$ > pid\nexec /bin/sleep 99'
    )
    stuck.chmod(0o700)
    (tmp_path / "appendonlydir").mkdir()
    (pid := tmp_path / "pid").touch()
    with subprocess.Popen(
        [sys.executable, "-m", "cubematch_server", *words, "--data", tmp_path],
        env=clean_environment(CUBEMATCH_PORT="0", PATH=str(tmp_path)),
        cwd=tmp_path,
        stderr=subprocess.PIPE,
    ) as starting:
        eventually(pid.read_text)
        starting.send_signal(how)
        assert (starting.wait(PATIENCE), starting.stderr.read()) == (130, b"")
    assert not is_running(int(pid.read_text()))


ALWAYS = ("--appendfsync", "always")
NO_LOG = ("--appendonly", "no")
NO_CONFIG = ("--rename-command", "CONFIG", "")
NO_RIGHT_TO_CONFIG = ("--user", "default", "on", "nopass", "~*", "&*", "+@all", "-config")
LRU = ("--maxmemory-policy", "volatile-lru")


@pytest.mark.parametrize(
    ("options", "promise", "warning"),
    [
        (ALWAYS, "or a crash, of this server or of Redis.", None),
        ((), "can lose the last moves.", None),
        ((*ALWAYS, "--no-appendfsync-on-rewrite", "yes"), "can lose the last moves.", None),
        ((*ALWAYS, *NO_RIGHT_TO_CONFIG), "can lose the last moves.", None),
        (NO_LOG, "but not of Redis.", "has no persistence"),
        ((*NO_LOG, "--save", "60 1"), "since its snapshot.", "has no append-only file"),
        ((*NO_LOG, *NO_CONFIG), "can lose any of them.", "has no append-only file"),
        (("--rename-command", "INFO", ""), "does not say what it keeps.", "did not answer INFO"),
        ((*ALWAYS, *LRU), "of this server or of Redis.", None),
        ((*ALWAYS, *LRU, "--maxmemory", "1gb"), "drops games and players.", "may evict keys"),
    ],
)
async def test_the_promise_is_true_of_the_redis(own, tmp_path, options, promise, warning):
    async with open_store(own(Redis, *options).url, tmp_path, timeout=PATIENCE) as opened:
        assert opened.promise.endswith(promise)
        assert [warning in one for one in opened.warnings] == ([True] if warning else [])


def test_a_warning_is_logged_at_the_start(own):
    node = own(Node, own(Redis, *NO_LOG).url)
    [line] = [line for line in node.output.splitlines() if "has no persistence" in line]
    assert '"level": "warning"' in line
    assert "but not of Redis" in node.output


def test_a_cluster_is_judged_by_its_weakest_master():
    sound = {"redis_version": "10.0.1", "aof_enabled": "1"}
    assert "not of Redis" in judge("R", [sound, {"aof_enabled": "0", "save": ""}], 0).promise
    with pytest.raises(OperatorError, match=r"R is version 6\.2\.14\. Upgrade it to 7\.0"):
        judge("R", [sound, {"redis_version": "6.2.14"}], 0)


async def test_wait_replicas_needs_that_many(own, tmp_path):
    master = own(Redis, "--repl-diskless-sync-delay", "0")
    own(Redis, "--replicaof", "127.0.0.1", master.port)
    for replicas in (1, 0):
        async with open_store(master.url, tmp_path, timeout=PATIENCE, replicas=replicas) as opened:
            assert ("fail-over" in opened.promise) == (replicas == 0)

    assert "2 can't be met" in refusal(tmp_path, "--redis", master.url, "--wait-replicas", "2")
    assert "Give --redis URL" in refusal(tmp_path, "--wait-replicas", "1")


async def test_with_no_redis_the_store_is_in_process(own, table):
    node = own(Node, None, env={"PATH": ""})
    assert "Store: in this process" in node.output
    setup, moves = scripted("match")
    host, guest = await table(node, setup=setup)

    await play((host, guest), moves)
    await host.ask("match", room=host.room)

    assert (await guest.until(phase="over"))["result"]["winner"] == 0
    assert node.stop(signal.SIGINT) == 0


async def test_ctrl_c_stops_the_private_redis_and_keeps_the_game(home, table, connect):
    assert "Games survive a restart" in home.output
    host, guest = await table(home)
    await host.push("a1")
    pid = child_pid(home)

    assert home.stop(signal.SIGINT) == 0

    assert await guest.close_code() == 1012
    eventually(lambda: not is_running(pid))
    back = await connect(home.start(), token=host.token)
    assert (await back.ask("join", room=host.room))["view"]["board"] == host.view["board"]


async def test_a_private_redis_that_outlived_its_server_is_used_and_then_stopped(home, connect):
    wire, pid = await connect(home), child_pid(home)

    home.kill()

    assert child_pid(home.start()) == pid
    assert (await connect(home, token=wire.token)).player == wire.player
    home.stop()
    eventually(lambda: not is_running(pid))


async def test_a_private_redis_that_dies_is_started_again(home, table):
    host, guest = await table(home)

    os.kill(child_pid(home), signal.SIGKILL)

    await host.insist("push", room=host.room, ply=0, hole="a1")
    await guest.until(ply=1)


async def test_a_data_folder_may_have_a_long_odd_name(own, connect, tmp_path):
    need("redis-server")
    node = own(Node, None, "--data", tmp_path / ("Moje gry żółw #1 " * 8))
    assert "a private redis-server" in node.output
    assert (await (await connect(node)).ask("create"))["type"] == "room"


def test_only_their_owner_can_read_the_private_redis_files(home):
    assert (home.folder / "data" / "appendonlydir").stat().st_mode & 0o777 == 0o700


def test_the_private_redis_is_not_given_a_locale_that_it_would_refuse(own, tmp_path):
    fussy = tmp_path / "redis-server"
    fussy.write_text(
        f'#!/bin/sh\n[ "$1" = --version -o "$LC_ALL" = C ] && exec {need("redis-server")} "$@"'
    )
    fussy.chmod(0o700)
    node = own(Node, None, env={"PATH": str(tmp_path), "LC_ALL": "xx_XX.UTF-8"})
    assert "a private redis-server" in node.output


def test_lan_shows_an_address_with_its_qr_code(own, redis):
    node = own(Node, redis.url, "--lan", "--host", "127.0.0.1")
    assert f"On your home network: {node.url}/" in node.output
    assert len([line for line in node.output.splitlines() if "█" in line]) > 12


def test_lan_warns_when_the_address_differs_from_last_time(own, redis, tmp_path):
    flags = "--lan", "--host", "127.0.0.1", "--data", tmp_path / "home"
    first = own(Node, redis.url, *flags)
    first.stop()
    assert "Warning" not in first.start().output

    moved = own(Node, redis.url, *flags)

    assert f"Warning: last time the address was {first.url}/." in moved.output
