"""A command's access to the server's features. Its process holds no lease, and runs no jobs."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from cubematch_server.admin.action_log import Action, ActionLog
from cubematch_server.admin.node_reports import Answers, ask_nodes
from cubematch_server.players.player import Player
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.services import Services
from cubematch_server.settings import OperatorError
from cubematch_server.store.formats import Kind
from cubematch_server.store.records import Records

T = TypeVar("T")

EPOCH = datetime.fromtimestamp(0, UTC)


class Access:
    def __init__(self, runtime: Runtime, services: Services, operator: str) -> None:
        self.runtime = runtime
        self.services = services
        self.log = ActionLog(runtime)
        self.answers: Answers | None = None
        """What the nodes answered when they were last asked."""
        self._operator = operator

    def records(self, kind: Kind[T]) -> Records[T]:
        """For reading only. A write must go through the feature that owns the record."""
        return self.runtime.records(kind, keep_ms=lambda _: 0)

    async def players(self, *player_ids: str) -> list[Player]:
        """The players with these ids. Raises if any id is unknown."""
        found = await self.services.players.existing(player_ids)
        if unknown := [one for one in player_ids if one not in found]:
            raise OperatorError(
                f"No player has the id {unknown[0]!r}. `admin find` gives the id for a name."
            )
        return [found[one] for one in dict.fromkeys(player_ids)]

    @asynccontextmanager
    async def logged(
        self, command: str, *player_ids: str, text: str | None = None
    ) -> AsyncIterator[None]:
        """Log an action, let the block do it, and tell the nodes.

        The log comes first, so that an action that is cut short is in it too.
        """
        now, about = self.runtime.clock.now(), player_ids or (None,)
        actions = [Action(now, self._operator, command, one, text) for one in about]
        await self.log.add(*actions)
        yield
        self.answers = await ask_nodes(self.runtime, *actions)


def as_datetime(time: int) -> datetime:
    """A stored time, to the second."""
    return EPOCH + timedelta(seconds=time // 1000)


def outcome(winner: int | None, seat: int) -> str:
    return {seat: "won", 1 - seat: "lost", None: "drawn"}[winner]
