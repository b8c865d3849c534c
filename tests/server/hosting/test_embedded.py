"""The store inside the process: what it saves, and what it does when it can't."""

import asyncio
import errno
import os
import socket
from types import SimpleNamespace

import pytest
from structlog.testing import capture_logs

from cubematch_server.hosting import embedded
from cubematch_server.hosting.copying import copy_out
from cubematch_server.hosting.open_store import in_process
from cubematch_server.node import Node, NodeConfig
from cubematch_server.settings import Settings
from cubematch_server.store import keys
from cubematch_server.store.calls import promise
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.store import Store
from tests.support.processes import PATIENCE
from tests.support.stores import numbers


def store_in(data):
    return embedded.embedded_store(in_process(), data, PATIENCE)


async def facts(entries):
    return {entry.name: (entry.value, entry.due) async for entry in entries}


async def saved_in(data):
    with embedded.open_saved(data / embedded.SAVED) as backup:
        return await facts(backup.entries())


async def swap(store, name, *arguments):
    shard, (reply, then) = keys.shard_of(name), promise()
    store.swap(shard, keys.record(shard, "number", name), arguments, then)
    return await reply


async def test_the_file_holds_what_the_store_holds(tmp_path):
    async with store_in(tmp_path) as store:
        records = numbers(store)
        for name in ("kept", "put off", "done", "deleted", "still due"):
            await records.swap(name, None, 7)
        for name, value in {"put off": 8, "done": 0, "deleted": None}.items():
            await records.update(name, lambda _, value=value: value)
        assert not (await records.swap("kept", None, 9))[0]
        await swap(
            store, "still due", (await records.read("still due")).head, b"\1new", 10**6, "", ""
        )
        await swap(store, "expired", b"", b"\1brief", 1, "0", "")
        await asyncio.sleep(0.01)
        held = await facts(copy_out(store))

    assert await saved_in(tmp_path) == held
    assert set(held) == {"kept", "put off", "done", "still due"}


async def test_a_change_whose_answer_was_lost_is_saved(tmp_path, monkeypatch):
    real = Store.swap

    def unanswered(store, shard, key, arguments, then):
        real(store, shard, key, arguments, lambda _: then(Unavailable("silence")))

    monkeypatch.setattr(Store, "swap", unanswered)
    async with store_in(tmp_path) as store:
        with pytest.raises(Unavailable):
            await numbers(store).swap("n", None, 7)
        held = await facts(copy_out(store))

    assert await saved_in(tmp_path) == held != {}


async def test_a_save_reads_nothing_back_from_the_store(tmp_path, monkeypatch):
    """That is what would take a large store past the five seconds in which a node stops."""
    async with store_in(tmp_path) as store:
        await asyncio.gather(*(numbers(store).swap(str(n), None, n) for n in range(600)))

    async with store_in(tmp_path) as store:
        await numbers(store).swap("last", None, 0)
        for way_in in ("call", "send", "run"):
            monkeypatch.setattr(store, way_in, None)

    assert len(await saved_in(tmp_path)) == 601


async def test_on_a_full_disk_moves_are_refused_until_there_is_room(tmp_path, monkeypatch, table):
    def no_room(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(embedded, "SAVE_SECONDS", 0.05)
    monkeypatch.setattr(embedded, "_RETRY_SECONDS", 0.05)
    listener = socket.create_server(("127.0.0.1", 0))
    here = SimpleNamespace(ws=f"ws://127.0.0.1:{listener.getsockname()[1]}/ws")
    async with (
        store_in(tmp_path) as store,
        Node(store, NodeConfig(Settings(), {})).serving(listener),
    ):
        host, guest = await table(here)
        with monkeypatch.context() as disk, capture_logs() as logged:
            disk.setattr(os, "fsync", no_room)
            await numbers(store).swap("acknowledged", None, 0)
            async with asyncio.timeout(PATIENCE):
                while not (said := [line for line in logged if "are refused" in line["event"]]):
                    await asyncio.sleep(0.01)

            assert "No space left on device" in said[0]["cause"]
            assert (await host.push("a1"))["code"] == "unavailable"
            assert await host.refusal("create") == "unavailable"

        assert (await host.insist("push", room=host.room, ply=0, hole="a1"))["type"] != "error"
        await guest.until(ply=1)
        assert "acknowledged" in await saved_in(tmp_path)
