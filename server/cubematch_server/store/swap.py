"""The swap, and how it is made while a record and its due set are on different masters.

A Cluster moves a slot key by key, and meanwhile refuses a script unless all its keys exist on one
side. The swap is then three calls of one key each: advance the due time, compare and set the
record, and advance the time again. The first covers a node that dies halfway, and the last covers
a job that ran in between and saw the old record.

So the time in the due set can be too early, but not too late. That costs one needless job, which
finds nothing to do and sets the true time.
"""

from collections.abc import Callable
from typing import Any

from cubematch_server.store.calls import Call, Script, Then, tell

SWAP = Script("swap.lua")

_ADVANCE = Script("advance.lua")
_DUE = 3
"""The index of the due time among a swap's arguments."""


def can_be_split(call: Call) -> bool:
    return call.script is SWAP and call.keys[0] != call.keys[1]


def swap_in_steps(swap: Call, send: Callable[[Call], None]) -> None:
    key, due_set = swap.keys
    arguments = list(swap.arguments)
    due, arguments[_DUE] = arguments[_DUE], ""

    def write(then: Then) -> None:
        send(Call(then, swap.shard, arguments, SWAP, (key, key), alone=True))

    def advance(then: Then) -> None:
        send(Call(then, swap.shard, (key, due), _ADVANCE, (due_set,)))

    def advanced(reply: Any) -> None:
        if isinstance(reply, Exception):
            tell(swap, reply)
        else:
            write(written)

    def written(reply: Any) -> None:
        if reply == 1:
            advance(lambda _: tell(swap, 1))  # The record is stored, whatever becomes of this.
        else:
            tell(swap, reply)

    if str(due) in ("", "0"):
        write(swap.then)
    else:
        advance(advanced)
