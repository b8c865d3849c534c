"""A rigged node whose store's clock reads `DATED_NOW`, in Unix milliseconds, as it starts.

Stored data holds deadlines and expiry times. This lets a test open it on the day that it was made.
"""

import os
import runpy
import time
from pathlib import Path

from cubematch_server.store.store import Store

_SHIFTED_TIME = "local now = redis.call('TIME'); return {now[1] + ARGV[1], now[2]}"

if __name__ == "__main__":
    seconds = int(int(os.environ["DATED_NOW"]) / 1000 - time.time())

    def dated(call):
        def dated_call(store, shard, *command):
            if command == ("TIME",):
                command = ("EVAL", _SHIFTED_TIME, 0, seconds)
            return call(store, shard, *command)

        return dated_call

    Store.call, Store.call_first = dated(Store.call), dated(Store.call_first)
    runpy.run_path(str(Path(__file__).parents[1] / "support/rigged_node.py"), run_name="__main__")
