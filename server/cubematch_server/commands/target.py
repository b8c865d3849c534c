"""The store that an operator's command names, and running one piece of work on that store."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from cubematch_protocol.errors import Code, Refused
from cubematch_server.admin.access import Access
from cubematch_server.admin.node_reports import Answers
from cubematch_server.hosting import process
from cubematch_server.hosting.admin_access import open_access
from cubematch_server.settings import OperatorError
from cubematch_server.store.connection import Unavailable

T = TypeVar("T")

_REFUSALS: dict[str, str] = {
    Code.NOT_YET: "That can't be done until every node of release 0.1.0 has been upgraded.",
    Code.BAD_TOKEN: "That player has just been deleted.",
}


class Target(NamedTuple):
    redis: str | None
    data: Path

    def run(self, work: Callable[[Access], Awaitable[T]]) -> tuple[T, Answers | None]:
        """Return the work's result, and the nodes' answers if the work asked the nodes."""

        async def with_access() -> tuple[T, Answers | None]:
            async with open_access(self.redis, self.data) as access:
                return await work(access), access.answers

        try:
            return process.run(with_access())
        except Unavailable as failure:
            raise OperatorError(
                f"The store failed ({failure}). It is safe to run this again."
            ) from None
        except Refused as refusal:
            raise OperatorError(_REFUSALS.get(refusal.code, refusal.message)) from None
