"""Taking turns: work waits until whoever pays for it can afford it, the most urgent first.

Budgets form a chain, from a player's through their address's to the node's, and work passes each in
that order. Each lets only so much of its work go ahead at a time, so plain queues further along the
chain are fair to all who share them.
"""

import asyncio
import random
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Sequence
from enum import IntEnum
from time import monotonic
from typing import NamedTuple

import structlog

log = structlog.get_logger()

LONGEST_WAIT_SECONDS = 5
"""Work that may be refused is refused after this, well before any client gives up on a reply."""

_SHORTEST_RETRY_SECONDS = 0.25
_LINGER_SECONDS = 1
_STARTS_AT_ONCE = 16
"""In one turn of the event loop, so that a move is never behind many."""


class Urgency(IntEnum):
    MOVE = 0
    """Reading a socket, which is all that a move or a ping waits for."""
    SEATED = 1
    """Anything else that a running turn timer may be waiting on."""
    UNDER_WAY = 2
    """More work for a request that has had its turn. Running requests may be waiting for it."""
    RETURN = 3
    """Connecting, and coming back to a game."""
    OTHER = 4
    WATCH = 5
    """Frames for watchers and for the lobby's followers. A later one can stand in for several."""


class Allowance(NamedTuple):
    """What a budget allows to work of one urgency."""

    ahead: float
    """How far the budget may be overspent, in seconds of its rate, when this work starts."""
    running: float
    """How many requests, of any urgency, may be running when it starts."""
    waiting: float
    """The length of queue at which further work is refused, if it is refusable."""


class Budget:
    """So many units of cost a second. Work is charged as it starts, and may be charged more."""

    __slots__ = (
        "__weakref__",
        "_allowances",
        "_lingering",
        "_queues",
        "_running",
        "_spent_until",
        "_timer",
        "_unit",
        "parent",
    )

    def __init__(
        self, per_second: float, allowances: Sequence[Allowance], parent: "Budget | None" = None
    ) -> None:
        self.parent = parent
        self._unit = 1 / per_second
        self._allowances = allowances
        self._spent_until = 0.0
        self._running = 0
        self._lingering = False
        self._queues: defaultdict[Urgency, OrderedDict[BudgetTurn, None]] | None = None
        self._timer: asyncio.Handle | None = None

    def spend(self, urgency: Urgency, cost: float) -> bool:
        """Pay for brief work if it may be done now. If not, it needs a `BudgetTurn`."""
        if not self._unit:
            return True
        now, parent = monotonic(), self.parent
        if self._spent_until - now > self._allowances[urgency].ahead or (
            self._queues and urgency in self._queues
        ):
            return False
        if parent and not parent.spend(urgency, cost):
            return False
        self._spent_until = max(self._spent_until, now) + cost * self._unit
        return True

    async def afford(self, urgency: Urgency, cost: float) -> None:
        """Wait until brief work may be done, and pay for it."""
        paid = asyncio.Event()
        turn = BudgetTurn(urgency, cost, paid.set)
        turn.ask(self)
        try:
            await paid.wait()
        finally:
            turn.end()

    def charge(self, cost: float) -> None:
        """Pay for work that is already under way. Later work waits for that much longer."""
        self._add(cost)
        if self.parent:
            self.parent.charge(cost)

    def linger(self) -> None:
        """Outlive the last connection until all is paid, or reconnecting would clear the debt."""
        if not self._lingering and (debt := self._spent_until - monotonic()) > 0:
            self._lingering = True
            asyncio.get_running_loop().call_later(max(debt, _LINGER_SECONDS), self._linger_on)

    def _linger_on(self) -> None:
        self._lingering = False
        self.linger()

    def _add(self, cost: float) -> None:
        self._spent_until = max(self._spent_until, monotonic()) + cost * self._unit

    def _wait_for(self, urgency: Urgency) -> float | None:
        """The seconds until such work may start, or None if a running request must end first."""
        allowed = self._allowances[urgency]
        if self._running >= allowed.running:
            return None
        return max(0, self._spent_until - allowed.ahead - monotonic())

    def _is_full(self, urgency: Urgency) -> bool:
        waiting = self._queues.get(urgency, ()) if self._queues else ()
        return len(waiting) >= self._allowances[urgency].waiting

    def _retry_ms(self, urgency: Urgency) -> int:
        """About when the queue will have cleared. It is random, so that retries spread out."""
        seconds = _SHORTEST_RETRY_SECONDS
        if self._queues and (queue := self._queues.get(urgency)):
            first = next(iter(queue))
            to_pay = (self._wait_for(urgency) or 0) + len(queue) * first.cost * self._unit
            seconds = min(max(seconds, to_pay, monotonic() - first.since), LONGEST_WAIT_SECONDS)
        return round(1000 * seconds * random.uniform(1, 2))

    def _enter(self, turn: "BudgetTurn") -> None:
        if self._queues is None or turn.urgency not in self._queues:
            if self._wait_for(turn.urgency) == 0:
                self._let_through(turn)
                return
            self._wake()
        self._queues = self._queues or defaultdict(OrderedDict)
        self._queues[turn.urgency][turn] = None

    def _withdraw(self, turn: "BudgetTurn") -> None:
        assert self._queues, "the turn is waiting here"
        del self._queues[turn.urgency][turn]
        if not self._queues[turn.urgency]:
            del self._queues[turn.urgency]
            self._queues = self._queues or None

    def _let_through(self, turn: "BudgetTurn") -> None:
        self._add(turn.cost)
        self._running += turn.lasts
        turn._go_to(self.parent)

    def _release(self) -> None:
        self._running -= 1
        if self._queues:
            self._wake()

    def _wake(self, after: float = 0) -> None:
        """Never at once, or one connection's work would start in the middle of another's."""
        if self._timer:
            self._timer.cancel()
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(after, self._serve) if after else loop.call_soon(self._serve)

    def _serve(self) -> None:
        self._timer = None
        for _ in range(_STARTS_AT_ONCE):
            if not (queues := self._queues):
                return
            waits = [(wait, one) for one in queues if (wait := self._wait_for(one)) is not None]
            if not waits:
                return
            wait, urgency = min(waits)
            if wait:
                self._wake(max(wait, 0.001))  # A shorter timer would ring at once, over and over.
                return
            self._withdraw(turn := next(iter(queues[urgency])))
            try:
                self._let_through(turn)
            except Exception:
                log.exception("bug in work that had waited for its turn")
        self._wake()


class BudgetTurn:
    """One piece of work, on its way along a chain of budgets.

    Work that `lasts` counts as running until `end`. Other work is over when `start` returns. With
    `refuse`, work that would wait for too long is not started, and is told when to ask again.
    """

    __slots__ = (
        "_at",
        "_first",
        "_refuse",
        "_start",
        "_timer",
        "cost",
        "lasts",
        "since",
        "urgency",
    )

    def __init__(
        self,
        urgency: Urgency,
        cost: float,
        start: Callable[[], None],
        refuse: Callable[[int], None] | None = None,
        *,
        lasts: bool = False,
    ) -> None:
        self.urgency = urgency
        self.cost = cost
        self.lasts = lasts
        self.since = monotonic()
        self._start = start
        self._refuse = refuse
        self._first: Budget | None = None
        self._at: Budget | None = None
        self._timer: asyncio.TimerHandle | None = None

    @property
    def waiting(self) -> bool:
        return self._at is not None

    def ask(self, budget: Budget) -> None:
        """The work may be started, or refused, before this returns."""
        each: Budget | None = budget
        while each and self._refuse:
            if each._is_full(self.urgency):
                self._refuse(each._retry_ms(self.urgency))
                return
            each = each.parent
        self._first = budget
        self._go_to(budget)
        if self._at and self._refuse:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(LONGEST_WAIT_SECONDS, self._give_up)

    def end(self) -> None:
        """The work is done, or is no longer wanted."""
        passed, at, self._first, self._at = self._first, self._at, None, None
        self._stop_timer()
        if at:
            at._withdraw(self)
        while self.lasts and passed and passed is not at:
            passed._release()
            passed = passed.parent

    def _go_to(self, budget: Budget | None) -> None:
        # Only requests take the node's turns. It has no rate, so brief work would gain nothing.
        self._at = budget if budget and (self.lasts or budget._unit) else None
        if self._at:
            self._at._enter(self)
        else:
            self._stop_timer()
            self._start()

    def _give_up(self) -> None:
        assert self._at and self._refuse, "the timer runs only while such work waits"
        retry_ms = self._at._retry_ms(self.urgency)
        self.end()
        self._refuse(retry_ms)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
