"""A rigged node whose store's clock is behind by the seconds in the Redis key `behind`."""

import runpy
from pathlib import Path

from cubematch_server.store.store import Store

_TIME = "local t = redis.call('TIME'); return {t[1] - (redis.call('GET', 'behind') or 0), t[2]}"

call = Store.call_first


def set_back_call(store, shard, *command):
    return call(store, shard, *(("EVAL", _TIME, 0) if command == ("TIME",) else command))


if __name__ == "__main__":
    Store.call_first = set_back_call
    runpy.run_path(str(Path(__file__).with_name("rigged_node.py")), run_name="__main__")
