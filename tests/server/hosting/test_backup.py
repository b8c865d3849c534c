"""The backup file, and copying records between stores."""

import asyncio
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from cubematch_server.hosting import backup_file, embedded
from cubematch_server.hosting.backup_file import Backup, Entry
from cubematch_server.hosting.copying import Imported, copy_in, copy_out
from cubematch_server.hosting.open_store import in_process
from cubematch_server.settings import OperatorError
from cubematch_server.store import keys
from cubematch_server.store.connection import Source
from cubematch_server.store.store import Store
from tests.support.processes import PATIENCE
from tests.support.stores import HOUR, due_before, numbers, runtime_on

ANNA = Entry("player", "anna", b"\x01" + bytes(16) + b"\xa4Anna", 4_102_444_800_000, 77)

# Files like this one are on operators' disks, so it must load for ever.
VERSION_1 = (
    b'{"type":"cubematch-backup","version":1}\n'
    b'{"type":"record","kind":"player","name":"anna","value":"AQAAAAAAAAAAAAAAAAAAAACkQW5uYQ==",'
    b'"expires":4102444800000,"due":77}\n'
    b'{"type":"end","sha256":'
    b'"2bf770018406f77660cbbb5dafb0e50bbe8ef22253d5c5bb8fadf27bdef4103b"}\n'
)


async def stream(*entries):
    for entry in entries:
        yield entry


async def written(*entries):
    file = io.BytesIO()
    await backup_file.write(file, stream(*entries))
    return file.getvalue()


async def read(content):
    return [entry async for entry in Backup(io.BytesIO(content), "old.jsonl").entries()]


async def contents(store):
    return [entry async for entry in copy_out(store, page=50)]


async def test_version_1_is_written_and_read():
    assert await written(ANNA) == VERSION_1
    assert await read(VERSION_1) == [ANNA]


@pytest.mark.parametrize(
    "content",
    [VERSION_1.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + VERSION_1 + b"\n\n", VERSION_1.rstrip()],
    ids=["crlf", "bom", "no last newline"],
)
async def test_a_trip_through_an_editor_does_no_harm(content):
    assert await read(content) == [ANNA]


REFUSED = {
    "is empty": b"",
    "is not a Cubematch backup": b"REDIS0010\xfa\xff",
    "is compressed": gzip.compress(VERSION_1),
    "has been turned into UTF-16": VERSION_1.decode().encode("utf-16"),
    "is from a newer Cubematch": b'{"type":"cubematch-backup","version":2,"more":[]}\n\xff',
    "is damaged: its checksum is wrong": VERSION_1.replace(b"anna", b"anne"),
    "is damaged: it is cut short": b"".join(VERSION_1.splitlines(keepends=True)[:2]),
    "is damaged: it goes on after its end": VERSION_1 * 2,
    "is damaged at line 2": VERSION_1.replace(b'"due":77', b'"x":' + b"[" * 100_000),
}


@pytest.mark.parametrize("fault", REFUSED)
async def test_a_bad_file_is_refused_by_name(fault):
    with pytest.raises(OperatorError, match=f"^old.jsonl {fault}"):
        await read(REFUSED[fault])


async def test_a_record_in_a_newer_format_is_refused():
    with pytest.raises(OperatorError, match="newer Cubematch"):
        await read(await written(ANNA, replace(ANNA, name="bea", value=b"\x02new")))


@given(st.integers(0, len(VERSION_1) - 2), st.integers(1, 255))
def test_no_changed_byte_and_no_cut_goes_unnoticed(at, change):
    changed = VERSION_1[:at] + bytes([VERSION_1[at] ^ change]) + VERSION_1[at + 1 :]
    for content in (changed, VERSION_1[:at]):
        with pytest.raises(OperatorError):
            Backup(io.BytesIO(content), "old.jsonl")


async def test_any_kind_moves_with_its_expiry_and_its_due_time(store):
    values = {f"żółw:{{{n}}}*\n": n % 3 * (n + 1) for n in range(250)}
    await asyncio.gather(*(numbers(store).swap(name, None, n) for name, n in values.items()))
    await runtime_on(store).leases.beat()
    await store.call(0, "SET", "someone:else's:key", "1")

    before = await read(await written(*await contents(store)))
    async with Store(in_process(), timeout=PATIENCE) as other:
        assert await copy_in(other, stream(*before)) == {Imported.ADDED: 250}

        assert {name: await numbers(other).get(name) for name in values} == values
        assert {name for _, name in await due_before(other, 10**6)} == {
            k for k in values if values[k]
        }
        for old, new in zip(before, await contents(other), strict=True):
            assert replace(new, expires=old.expires) == old
            assert abs(new.expires - old.expires) < PATIENCE * 1000
    assert [entry.due is None for entry in before] == [False] * 166 + [True] * 84


async def test_a_changed_record_stays_unless_it_is_to_be_replaced(store):
    records = numbers(store)
    for name in ("same", "changed", "deleted"):
        await records.swap(name, None, 0)
    backup = [*await contents(store), replace(ANNA, expires=1)]
    await records.update("changed", lambda _: 5)
    await records.update("deleted", lambda _: None)

    first = await copy_in(store, stream(*backup))
    assert first == {Imported.ADDED: 1, Imported.SAME: 1, Imported.KEPT: 1, Imported.EXPIRED: 1}
    assert (await records.get("changed"), await due_before(store, 9)) == (
        5,
        [("number", "changed")],
    )

    second = await copy_in(store, stream(*backup), replace=True)
    assert second == {Imported.SAME: 2, Imported.REPLACED: 1, Imported.EXPIRED: 1}
    assert (await records.get("changed"), await due_before(store, 9)) == (0, [])


async def test_a_record_that_has_lost_its_expiry_is_given_one_again(store):
    await numbers(store).swap("n", None, 0)
    await store.call(0, "PERSIST", keys.record(keys.shard_of("n"), "number", "n"))
    async with Store(in_process(), timeout=PATIENCE) as other:
        await copy_in(other, copy_out(store))
        assert [entry.expires > HOUR for entry in await contents(other)] == [True]


async def test_a_full_redis_can_still_be_copied(redis):
    async with Store(Source.at(redis.url), timeout=PATIENCE) as store:
        await copy_in(store, stream(ANNA))
        redis.client.config_set("maxmemory", 1)
        assert [entry.value for entry in await contents(store)] == [ANNA.value]


async def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "backup").write_bytes(VERSION_1)
    with pytest.raises(OSError, match="full"):
        async with backup_file.replacing(path) as file:
            file.write(b"half")
            raise OSError("full")
    assert {one.name: one.read_bytes() for one in tmp_path.iterdir()} == {"backup": VERSION_1}


async def test_leases_are_not_worth_saving_but_records_are(tmp_path):
    async with embedded.embedded_store(in_process(), tmp_path, PATIENCE) as store:
        await runtime_on(store).leases.beat()
        assert not store.unsaved.is_set()
        await numbers(store).swap("n", None, 7)
        assert store.unsaved.is_set()

    async with embedded.embedded_store(in_process(), tmp_path, PATIENCE) as store:
        assert await numbers(store).get("n") == 7
        assert not store.unsaved.is_set()


async def test_a_save_that_fails_is_reported_and_tried_again(tmp_path):
    (data := tmp_path / "data").mkdir()
    async with embedded.embedded_store(in_process(), data, PATIENCE) as store:
        await numbers(store).swap("n", None, 7)
        away = data.rename(tmp_path / "unplugged")
        with pytest.raises(OperatorError, match=r"Can't save the games to .*games\.jsonl"):
            await store.save()
        away.rename(data)

    assert [entry.name for entry in await read((data / "games.jsonl").read_bytes())] == ["n"]
