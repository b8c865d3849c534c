"""The backup file: a heading, a line for each record, a checksum. See docs/guides/backups.md."""

import asyncio
import codecs
import hashlib
import os
import sys
import tempfile
from collections import Counter
from collections.abc import AsyncIterable, AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import IO, Annotated

import msgspec
from msgspec import Meta, Struct

from cubematch_server.abilities import newest_format
from cubematch_server.settings import OperatorError

VERSION = 1

_MAX_LINE = 16 * 1024 * 1024

_Time = Annotated[int, Meta(gt=0, lt=2**53)]


class Entry(Struct, frozen=True, gc=False, tag="record", omit_defaults=True):
    """One record, of any kind. Times are milliseconds by the store's clock."""

    kind: Annotated[str, Meta(pattern=r"\A[\w.-]+\Z")]
    name: str
    value: Annotated[bytes, Meta(min_length=1)]
    expires: _Time | None = None
    due: _Time | None = None


class _Heading(Struct, tag="cubematch-backup"):
    version: Annotated[int, Meta(gt=0)]


class _End(Struct, tag="end"):
    sha256: str


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(_Heading | Entry | _End).decode


async def write(file: IO[bytes], entries: AsyncIterable[Entry]) -> Counter[str]:
    """Give how many records of each kind were written."""
    digest, kinds = hashlib.sha256(), Counter[str]()

    def put(item: Struct) -> None:
        line = _encode(item) + b"\n"
        digest.update(line)
        file.write(line)

    put(_Heading(VERSION))
    async for entry in entries:
        put(entry)
        kinds[entry.kind] += 1
    put(_End(digest.hexdigest()))
    file.flush()
    return kinds


class Backup:
    """A file that has been read to its end and found sound, so that none is ever half used."""

    def __init__(self, file: IO[bytes], name: object) -> None:
        self._file = file
        self._name = name
        self.kinds = Counter(entry.kind for entry in self._read())

    async def entries(self) -> AsyncIterator[Entry]:
        for entry in self._read():
            yield entry

    def _read(self) -> Iterator[Entry]:
        digest, lines = hashlib.sha256(), self._lines()
        _, line = next(lines, (0, b""))
        heading = _parsed(line)
        if not isinstance(heading, _Heading):
            raise self._refusal("is not a Cubematch backup" if line else "is empty")
        if heading.version > VERSION:
            raise self._newer()
        digest.update(line)
        newer = False
        for number, line in lines:
            match _parsed(line):
                case Entry() as entry:
                    digest.update(line)
                    newer = newer or not 1 <= entry.value[0] <= newest_format(entry.kind)
                    yield entry
                case _End(sha256):
                    if sha256 != digest.hexdigest():
                        raise self._refusal("is damaged: its checksum is wrong")
                    if next(lines, None):
                        raise self._refusal(f"is damaged: it goes on after its end, line {number}")
                    # Said only now, since a damaged value can look like a newer one.
                    if newer:
                        raise self._newer()
                    return
                case _:
                    raise self._refusal(f"is damaged at line {number}")
        raise self._refusal("is damaged: it is cut short")

    def _lines(self) -> Iterator[tuple[int, bytes]]:
        """Each line as it was written, less what an editor or a text-mode copy may have added."""
        self._file.seek(0)
        for number, line in enumerate(iter(lambda: self._file.readline(_MAX_LINE), b""), 1):
            if number == 1 and line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                raise self._refusal("has been turned into UTF-16, and must be UTF-8")
            if number == 1 and line.startswith(b"\x1f\x8b"):
                raise self._refusal("is compressed, and must be unpacked with gunzip")
            if line := line.removeprefix(codecs.BOM_UTF8).strip():
                yield number, line + b"\n"

    def _newer(self) -> OperatorError:
        return self._refusal("is from a newer Cubematch, so upgrade this one")

    def _refusal(self, fault: str) -> OperatorError:
        return OperatorError(f"{self._name} {fault}. It is left as it is, and nothing was loaded.")


def _parsed(line: bytes) -> object:
    try:
        return _decode(line)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None


@asynccontextmanager
async def replacing(path: Path) -> AsyncIterator[IO[bytes]]:
    """A file that only its owner can read, and that takes `path`'s place whole or not at all."""
    handle, name = tempfile.mkstemp(".partial", f"{path.name}.", path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            await asyncio.to_thread(os.fsync, handle)
        # Not in a thread, where it could outlive a cancellation and undo a later save.
        Path(name).replace(path)  # noqa: ASYNC240
        await asyncio.to_thread(_sync_folder, path.parent)
    except BaseException:
        _discard(Path(name))
        raise


def discard_partials(path: Path) -> None:
    """Clear away what a killed writer of `path` left."""
    for partial in path.parent.glob(f"{path.name}.*.partial"):
        _discard(partial)


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _sync_folder(folder: Path) -> None:
    """Make a rename last. Not every system can, and the file is whole either way."""
    if sys.platform != "win32":
        with suppress(OSError):
            handle = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(handle)
            finally:
                os.close(handle)
