"""What a node counts, for Prometheus. The names are public: dashboards are built on them."""

import asyncio
import time
from typing import NoReturn

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics, start_http_server

from cubematch_server.settings import CannotStart

disable_created_metrics()  # type: ignore[no-untyped-call]

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 3)
_LAG_SAMPLE_SECONDS = 0.25

CONNECTIONS = Gauge("cubematch_connections", "Open sockets.")
ROOMS = Gauge("cubematch_rooms", "Rooms in this node's memory.")
READY = Gauge("cubematch_ready", "1 while /readyz answers 200.")
PUSHES = Counter("cubematch_pushes", "Pushes committed by this node.")
REFUSALS = Counter("cubematch_refusals", "Error replies.", ["code"])
COMMIT_SECONDS = Histogram(
    "cubematch_commit_seconds", "Round trips to the store that held a write.", buckets=_SECONDS
)
BATCH_SIZE = Histogram(
    "cubematch_batch_size", "Writes in such a round trip.", buckets=[2**n for n in range(9)]
)
LOOP_LAG_SECONDS = Histogram(
    "cubematch_event_loop_lag_seconds", "How late a timer fires.", buckets=_SECONDS
)
TASKS = Gauge("cubematch_internal_tasks", "TaskPool on the event loop. For tests: it may go.")

exposed = False
"""Counting costs a few per cent of a push, so the commit path counts only if someone can look."""


def expose(host: str, port: int) -> None:
    """Serve the metrics from a thread, on a port of their own that players never reach."""
    global exposed
    exposed = True
    try:
        start_http_server(port, host)
    except (OSError, OverflowError) as error:
        raise CannotStart(
            f"Can't serve metrics at {host}:{port} ({error}). Give another --metrics-port."
        ) from None


async def watch_loop() -> NoReturn:
    while True:
        began = time.monotonic()
        await asyncio.sleep(_LAG_SAMPLE_SECONDS)
        LOOP_LAG_SECONDS.observe(max(0, time.monotonic() - began - _LAG_SAMPLE_SECONDS))
