"""Many calls to the store for one request, made so that they hold nobody else up."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


async def in_batches(
    work: Callable[[T], Awaitable[R]], items: Iterable[T], size: int = 20
) -> list[R]:
    """As `asyncio.gather`, but only so many at a time."""
    results: list[R] = []
    left = iter(items)
    while batch := list(islice(left, size)):
        # Most players have one room, and `gather` would cost more than reading it.
        results += await asyncio.gather(*map(work, batch)) if batch[1:] else [await work(*batch)]
    return results
