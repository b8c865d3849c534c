"""Seat the tables, keep them pushing, report, and delete the guests. Each stage has a deadline."""

import asyncio
import math
import sys
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial
from time import perf_counter, process_time
from typing import NamedTuple

from cubematch_client import BadAddress, Client, Code, CubematchError
from cubematch_client._address import Address
from cubematch_client._load.guests import GuestPair, Tally
from cubematch_client._terminal.exits import Exit
from cubematch_client._terminal.wording.letters import safe

STALL_SECONDS = 10
"""The longest that seating one table, deleting one guest, or the last pushes may take."""

AT_ONCE = 25
PROGRESS_SECONDS = 2
BUSY_SHARE = 0.8
PERCENTILES = {"p50": 0.5, "p90": 0.9, "p99": 0.99, "max": 1}


class Plan(NamedTuple):
    tables: int
    think: float
    seconds: float


async def run(server: str, plan: Plan) -> Exit:
    try:
        url = Address.parse(server).url
    except BadAddress as error:
        _complain(str(error))
        return Exit.MISUSED
    tally, status = Tally(), Exit.FAILED
    pairs = [GuestPair(url, tally) for _ in range(plan.tables)]
    _say(f"Seating {plan.tables} tables at {url}, each to push every {plan.think:g} s.")
    async with AsyncExitStack() as clients:
        try:
            await _in_turns(partial(pair.sit, clients) for pair in pairs)
            await _measure(pairs, plan, tally)
            status = Exit.FINE
        except asyncio.CancelledError:  # This is how asyncio delivers Ctrl-C.
            status = Exit.INTERRUPTED
        except TimeoutError:
            _complain(f"Stopped: the server left a request undone for {STALL_SECONDS} s.")
        except CubematchError as error:
            _complain(f"Stopped: {error}")
        guests = [guest for pair in pairs for guest in pair.guests]
        if 0 < len(guests) < 2 * plan.tables and status is Exit.FAILED:
            _complain(
                f"Only {len(guests)} of {2 * plan.tables} guests got in. Check the server's limits"
                " on guests and connections for one address, and `ulimit -n` here."
            )
        troubled = _report_trouble(tally)
        cleaned = await _delete(guests)
    return Exit.FAILED if status is Exit.FINE and (troubled or not cleaned) else status


def percentiles(latencies: Sequence[float]) -> str:
    """By nearest rank, so that each figure is a latency that happened."""
    if not (ordered := sorted(latencies)):
        return "no push arrived"
    return "  ".join(
        f"{name} {1000 * ordered[math.ceil(share * len(ordered)) - 1]:.1f} ms"
        for name, share in PERCENTILES.items()
    )


async def _measure(pairs: list[GuestPair], plan: Plan, tally: Tally) -> None:
    began, cpu = perf_counter(), process_time()
    due = round(plan.tables * plan.seconds / plan.think)

    def schedule(table: int) -> Iterable[float]:
        """The tables take turns through each think time, so the load is even."""
        return (began + plan.seconds * slot / due for slot in range(table, due, plan.tables))

    progress = asyncio.create_task(_show_progress(tally, plan, began))
    try:
        async with asyncio.timeout(plan.seconds + STALL_SECONDS):
            end = began + plan.seconds
            await _all(pair.play(schedule(number), end) for number, pair in enumerate(pairs))
    finally:
        progress.cancel()
        await asyncio.wait([progress])
        made, took = len(tally.latencies), perf_counter() - began
        share = (process_time() - cpu) / took
        _say(f"\nPushes:   {made} of {due} scheduled, in {took:.1f} s. Games ended: {tally.games}.")
        _say(f"Latency:  {percentiles(tally.latencies)}")
        _say(f"This program used {share:.0%} of one core.")
        if share > BUSY_SHARE:
            _say("That is too busy to time the server alone: spread the tables over several runs.")


async def _show_progress(tally: Tally, plan: Plan, began: float) -> None:
    seen, since = 0, began
    while True:
        await asyncio.sleep(PROGRESS_SECONDS)
        recent, now = tally.latencies[seen:], perf_counter()
        limited = "  RATE LIMITED" if tally.refusals[Code.RATE_LIMITED] else ""
        rate = f"{len(recent) / (now - since):6.0f} pushes/s"
        _say(f"{now - began:4.0f}/{plan.seconds:g} s {rate}  {percentiles(recent)}{limited}")
        seen, since = seen + len(recent), now


def _report_trouble(tally: Tally) -> bool:
    refusals = tally.refusals.copy()
    if limited := refusals.pop(Code.RATE_LIMITED, 0):
        _complain(
            f"The server's rate limits got in the way (refusals: {limited}), so this run measures"
            " them and not the server.\nAsk for less, or start a test server with --no-rate-limits."
        )
    for code, times in refusals.items():
        _complain(f"Refused with {code}: {times}.")
    if tally.links_lost:
        _complain(f"Connections lost: {tally.links_lost}.")
    return bool(tally.refusals or tally.links_lost)


async def _delete(guests: list[Client]) -> bool:
    deleted = 0

    async def delete(guest: Client) -> None:
        nonlocal deleted
        with suppress(CubematchError):
            await guest.forget()
            deleted += 1

    with suppress(TimeoutError):
        await _in_turns(partial(delete, guest) for guest in guests)
    if guests:
        _say(f"Deleted {deleted} of {len(guests)} guests, with their games.")
    return deleted == len(guests)


async def _in_turns(jobs: Iterable[Callable[[], Awaitable[None]]]) -> None:
    waiting = iter(jobs)

    async def work() -> None:
        for job in waiting:
            async with asyncio.timeout(STALL_SECONDS):
                await job()

    await _all(work() for _ in range(AT_ONCE))


async def _all(work: Iterable[Awaitable[None]]) -> None:
    """Like a task group, but the first failure is raised as itself."""
    tasks = [asyncio.ensure_future(one) for one in work]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def _say(line: str) -> None:
    print(line, flush=True)


def _complain(text: str) -> None:
    print(*map(safe, text.splitlines()), sep="\n", file=sys.stderr, flush=True)
