"""`admin` on a data folder, with the server running or stopped, and after a restore."""

import asyncio
import os
import socket
from urllib.parse import urlsplit

import pytest

from cubematch_server.hosting import admin_port, embedded
from cubematch_server.hosting.open_store import in_process
from tests.support.administrator import Operator, next_of
from tests.support.friends import id_of, meet
from tests.support.needs import need
from tests.support.processes import PATIENCE, Node
from tests.support.wire import open_play


@pytest.mark.parametrize("private_redis", [False, True], ids=["in-process", "private-redis"])
async def test_a_data_folder_is_administered_while_its_server_runs_and_while_it_is_stopped(
    own, connect, private_redis
):
    if private_redis:
        need("redis-server")
    admin = Operator.of(node := own(Node, None, env={} if private_redis else {"PATH": ""}))
    pest, child, friend = [await connect(node, name=name) for name in ("Pest", "Zosia", "Ola")]
    await meet(child, friend)
    await open_play(child, friend)
    assert [one["id"] for one in await admin("find", "zosia")] == [id_of(child)]
    assert (await admin("delete", id_of(child), "--yes"))["nodes"]["told"] == 1
    await friend.until(phase="over")
    await admin("ban", id_of(pest))
    await admin("announce", "Hello")
    assert await pest.refusal("queue") == "banned"
    stats = await admin("stats")
    assert (stats["players_online"], stats["games_finished_today"]) == (2, 1)
    assert stats["store_bytes"] > 0

    assert await asyncio.to_thread(node.stop) == 0
    assert "No server is running" in (await admin.run("admin", "close")).stdout
    assert await admin("find", "zosia") == []
    again = await connect(node.start(), token=pest.token)
    assert await next_of(again, "notice") == {"type": "notice", "text": "Hello", "closed": True}
    assert await again.refusal("queue") == "banned"
    assert await again.refusal("create") == "server_closed"
    assert ("private redis-server" in node.output) == private_redis
    assert "unavailable" not in node.output


async def test_the_in_process_store_is_reached_only_on_loopback_and_with_its_password(tmp_path):
    async def answer(password):
        reader, writer = await asyncio.open_connection(url.hostname, url.port)
        writer.write(b"*2\r\n$4\r\nAUTH\r\n$64\r\n%b\r\n*1\r\n$4\r\nPING\r\n" % password.encode())
        writer.write_eof()
        try:
            return await reader.read()
        except ConnectionResetError:
            return b""
        finally:
            writer.close()

    path = tmp_path / admin_port.URL_FILE
    async with (
        embedded.embedded_store(in_process(), tmp_path, PATIENCE) as store,
        admin_port.serving(store, tmp_path),
    ):
        url = urlsplit(path.read_text())
        assert path.stat().st_mode & 0o077 == 0
        assert b"PONG" in await answer(url.password)
        assert await answer("0" * 64) == b""
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", url.port))
    assert not path.exists()


async def test_a_wrong_folder_is_refused_and_left_alone(tmp_path, monkeypatch):
    admin = Operator("--data", str(data := tmp_path / "data"))
    assert "There are no games in" in await admin.refusal("admin", "stats")
    assert not data.exists()

    data.mkdir()
    async with embedded.embedded_store(in_process(), data, PATIENCE):
        assert "doesn't answer" in await admin.refusal("admin", "stats")
    monkeypatch.setattr(os, "geteuid", lambda: data.stat().st_uid + 1)
    for words in (["admin", "stats"], ["import", data / "games.jsonl"]):
        assert "Run this as the server's user" in await admin.refusal(*words)


async def test_a_restored_backup_keeps_its_bans(admin, here, connect, start_node, tmp_path):
    pest = await connect(here)
    await admin("ban", id_of(pest))
    await admin.run("export", backup := tmp_path / "backup.jsonl")

    restorer = Operator.of(restored := start_node())
    await restorer("announce", "Restoring")
    await restorer.run("import", backup)
    assert await (await connect(restored, token=pest.token)).refusal("queue") == "banned"
