import asyncio
from functools import partial

from structlog.testing import capture_logs

from cubematch_server.runtime.alarms import Alarms


async def rung(alarms, seconds):
    event = asyncio.Event()
    alarms.after(seconds, event.set)
    await event.wait()


async def test_alarms_ring_in_order_unless_they_are_cancelled():
    alarms, heard = Alarms(), []
    for name, seconds in {"last": 0.2, "cancelled": 0.1, "second": 0.1, "first": 0}.items():
        alarm = alarms.after(seconds, partial(heard.append, name))
        if name == "cancelled":
            alarm.cancel()
    await rung(alarms, 0.3)
    assert heard == ["first", "second", "last"]


async def test_a_crowd_of_alarms_lets_other_work_in_and_a_bug_stops_none():
    alarms, heard, seen = Alarms(), [], []

    def ring():
        heard.append(asyncio.get_running_loop().call_soon(lambda: seen.append(len(heard))))
        raise ValueError

    for _ in range(40):
        alarms.after(0, ring)
    with capture_logs() as logged:
        while len(seen) < 40:
            await rung(alarms, 0)
    assert seen[0] <= 16
    assert len(heard) == len(logged) == 40
