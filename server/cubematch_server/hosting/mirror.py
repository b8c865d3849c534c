"""The in-process store's records, kept ready to be saved.

Reading a record back from that store costs a hundred times what writing it to a file does. So each
swap is noted as it is answered, and a save asks the store for next to nothing.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

from cubematch_server.hosting.backup_file import Entry
from cubematch_server.store import keys
from cubematch_server.store.calls import Then, promise
from cubematch_server.store.connection import RedisCommand
from cubematch_server.store.store import Store

_AT_A_TIME = 500
"""Records saved in one turn of the event loop."""

_READ = """return {
  redis.call('GET', KEYS[1]) or '',
  redis.call('PTTL', KEYS[1]),
  redis.call('ZSCORE', KEYS[2], KEYS[1]) or '0'
}"""


class Mirror:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._entries: dict[str, Entry] = {}
        self._in_doubt: dict[str, int] = {}
        """The key and shard of each swap that failed, and so may or may not have been made."""

    def note(self, shard: int, key: str, swap: RedisCommand, reply: object) -> None:
        """Take the reply to a swap. `swap.lua` describes both."""
        if isinstance(reply, Exception):
            self._in_doubt[key] = shard
        elif reply == 1:
            self._put(key, *swap[1:4])

    async def entries(self) -> AsyncIterator[Entry]:
        """Every record as it stood at one moment."""
        for key, shard in list(self._in_doubt.items()):
            read, then = promise()
            command = ("EVAL", _READ, 2, key, keys.DUE[shard])
            self._store.send(shard, command, partial(self._settle, key, then))
            await read
        now = _now()
        for number, (key, entry) in enumerate(self._entries.copy().items(), 1):
            if entry.expires and entry.expires > now:
                yield entry
            elif self._entries.get(key) is entry:
                del self._entries[key]
            if not number % _AT_A_TIME:
                await asyncio.sleep(0)

    def _settle(self, key: str, then: Then, reply: Any) -> None:
        """In the reply's own callback, so that it can't undo a swap that was answered later."""
        if not isinstance(reply, Exception):
            self._in_doubt.pop(key, None)
            self._put(key, *reply)
        then(reply)

    def _put(self, key: str, value: Any, keep: Any, due: Any) -> None:
        if not value:
            self._entries.pop(key, None)
            return
        if due == "":
            due = (key in self._entries and self._entries[key].due) or 0
        kind, name = keys.kind_and_name(key.encode())
        self._entries[key] = Entry(kind, name, value, _now() + int(keep), int(float(due)) or None)


def _now() -> int:
    """The in-process store's clock is this machine's."""
    return int(time.time() * 1000)
