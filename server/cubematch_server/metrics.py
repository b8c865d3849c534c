"""What a node counts, for Prometheus. The names are public: dashboards are built on them.

Each event is counted by one node, and each gauge but the parties' is that node's share, so a
fleet's figure is the sum. No label's value comes from a client.
"""

import asyncio
import time
from collections.abc import Iterable
from typing import NoReturn, get_args

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics, start_http_server

from cubematch_protocol.errors import Code
from cubematch_protocol.fields import PartyFormat
from cubematch_protocol.view import Reason
from cubematch_server.settings import OperatorError

disable_created_metrics()  # type: ignore[no-untyped-call]

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 3)
_WAITS = (0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300)
_LAG_SAMPLE_SECONDS = 0.25


def _counter(name: str, meaning: str, label: str, values: Iterable[str]) -> Counter:
    """Every series starts at 0, or Prometheus's `rate` would miss its first event."""
    counter = Counter(name, meaning, [label])
    for value in values:
        counter.labels(value)
    return counter


PLAYERS_ONLINE = Gauge("cubematch_players_online", "This node's share of the connected players.")
GAMES_LIVE = Gauge("cubematch_games_live", "This node's share of the games that are being played.")
PUSHES = Counter("cubematch_pushes", "Pushes committed by this node.")
ENDINGS = _counter("cubematch_endings", "Games that this node has ended.", "reason", Reason)
QUEUED = Gauge("cubematch_players_queued", "Tickets in the queue that are this node's.")
QUEUE_WAIT_SECONDS = Histogram(
    "cubematch_queue_wait_seconds", "How long each paired player had waited.", buckets=_WAITS
)
PARTIES_LIVE = Gauge("cubematch_parties_live", "The whole fleet's unfinished parties.")
PARTIES_STARTED = _counter(
    "cubematch_parties_started", "Parties that this node started.", "format", get_args(PartyFormat)
)
NOTIFICATIONS = _counter(
    "cubematch_notifications",
    "Posts to browsers' push services.",
    "outcome",
    ("sent", "gone", "refused", "failed"),
)

REFUSALS = _counter("cubematch_refusals", "Error replies.", "code", Code)
SHED = _counter(
    "cubematch_shed",
    "Work that was turned away to protect other players.",
    "work",
    ("request", "file", "connection", "flood", "slow_reader"),
)
OVERDUE_SECONDS = Histogram(
    "cubematch_overdue_seconds", "How late a job began that a sweep found.", buckets=_WAITS
)
FAILED_JOBS = _counter(
    "cubematch_failed_jobs", "Jobs that failed, and were put off.", "cause", ("unavailable", "bug")
)

CONNECTIONS = Gauge("cubematch_connections", "Open sockets.")
CONNECTIONS_LIMIT = Gauge("cubematch_connections_limit", "The most sockets that this node takes.")
ROOMS = Gauge("cubematch_rooms", "Rooms in this node's memory.")
READY = Gauge("cubematch_ready", "1 while /readyz answers 200.")
COMMIT_SECONDS = Histogram(
    "cubematch_commit_seconds", "Round trips to the store that held a write.", buckets=_SECONDS
)
BATCH_SIZE = Histogram(
    "cubematch_batch_size", "Writes in such a round trip.", buckets=[2**n for n in range(9)]
)
LOOP_LAG_SECONDS = Histogram(
    "cubematch_event_loop_lag_seconds", "How late a timer fires.", buckets=_SECONDS
)
TASKS = Gauge("cubematch_internal_tasks", "Tasks on the event loop. For tests: it may go.")

exposed = False
"""Counting costs a few per cent of a push, so the commit path counts only if someone can look."""


def expose(host: str, port: int) -> None:
    """Serve the metrics from a thread, on a port of their own that players never reach."""
    global exposed
    exposed = True
    try:
        start_http_server(port, host)
    except (OSError, OverflowError) as error:
        raise OperatorError(
            f"Can't serve metrics at {host}:{port} ({error}). Give another --metrics-port."
        ) from None


async def watch_loop() -> NoReturn:
    while True:
        began = time.monotonic()
        await asyncio.sleep(_LAG_SAMPLE_SECONDS)
        LOOP_LAG_SECONDS.observe(max(0, time.monotonic() - began - _LAG_SAMPLE_SECONDS))
