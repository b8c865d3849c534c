"""`cubematch-server`, except that it kills itself at the write that a test names in a file.

The file `die-after` holds a kind of record and a count. Only that many writes of the kind are let
through, and the process dies as soon as the last has been committed.
"""

import os
import signal
from pathlib import Path

from cubematch_server import cli
from cubematch_server.store.records import Records

ORDERS = Path(os.environ["RIGGED_DEALS"], "die-after")
swap, writes = Records.swap_then, 0


def orders():
    return ORDERS.read_text().split() if ORDERS.exists() else ("", 0)


def die(_answer):
    os.kill(os.getpid(), signal.SIGKILL)


def fatal_swap(records, name, seen, value, tell, then):
    global writes
    kind, count = orders()
    if records.kind.name == kind:
        writes += 1
        if writes > int(count):
            return
        if writes == int(count):
            then = die
    swap(records, name, seen, value, tell, then)


if __name__ == "__main__":
    Records.swap_then = fatal_swap
    cli.main()
