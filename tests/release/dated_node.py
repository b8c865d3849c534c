"""A rigged node whose store's clock is moved by `CLOCK_SHIFT_SECONDS`.

Stored data holds deadlines and expiry times. This lets a test open it on the day that it was made.
"""

import os
import runpy
from pathlib import Path

from cubematch_server.store.store import Store

_SHIFTED_TIME = "local now = redis.call('TIME'); return {now[1] + ARGV[1], now[2]}"


def shift_clock():
    if not (seconds := int(os.environ.get("CLOCK_SHIFT_SECONDS", 0))):
        return

    def shifted(call):
        def shifted_call(store, shard, *command):
            if command == ("TIME",):
                command = ("EVAL", _SHIFTED_TIME, 0, seconds)
            return call(store, shard, *command)

        return shifted_call

    Store.call, Store.call_first = shifted(Store.call), shifted(Store.call_first)


if __name__ == "__main__":
    shift_clock()
    runpy.run_path(str(Path(__file__).parents[1] / "support/rigged_node.py"), run_name="__main__")
