"""Many calls to the store for one request, made so that they hold nobody else up."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from itertools import islice
from typing import TypeVar

from cubematch_server.runtime.budget import Budget, Urgency

T = TypeVar("T")
R = TypeVar("R")


async def in_batches(
    work: Callable[[T], Awaitable[R]],
    items: Iterable[T],
    size: int = 20,
    *,
    payer: Budget | None = None,
    cost: float = 0,
) -> list[R]:
    """As `asyncio.gather`, but only so many at a time.

    With a `payer`, each batch waits until `cost` can be paid for each of its items. If the whole
    were charged at the start, many requests that began together would all run at full speed.
    """
    results: list[R] = []
    left = iter(items)
    while batch := list(islice(left, size)):
        if payer and not payer.spend(Urgency.UNDER_WAY, cost * len(batch)):
            await payer.afford(Urgency.UNDER_WAY, cost * len(batch))
        # Most players have one room, and `gather` would cost more than reading it.
        results += await asyncio.gather(*map(work, batch)) if batch[1:] else [await work(*batch)]
    return results
