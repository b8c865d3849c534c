"""Closing a connection whose device was signed out, if the news of that was lost.

The bus can lose `SignedOut`, so each connection's device is also compared with its player's record:
after every gap in the bus, and about once a minute.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from cubematch_server.gateway.session import Session
from cubematch_server.players.devices import has_device
from cubematch_server.players.news import SignedOut
from cubematch_server.runtime.bus import Bus
from cubematch_server.store.connection import Unavailable

_PAUSE_SECONDS = 60
_PAUSE_SECONDS_A_SESSION = 0.05
"""Each check is a read of the store, so a fuller node waits longer between its passes."""

_BATCH, _BATCH_SECONDS = 50, 0.25


class DeviceCheck:
    def __init__(self, bus: Bus, sessions: Callable[[], list[Session]]) -> None:
        self._sessions = sessions
        self._gap = asyncio.Event()
        bus.after_gap(lambda _: self._gap.set())

    async def run(self) -> None:
        while True:
            self._gap.clear()
            pause = _PAUSE_SECONDS + _PAUSE_SECONDS_A_SESSION * await self._check_all()
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self._gap.wait()

    async def _check_all(self) -> int:
        """Gives the number of sessions that it checked."""
        sessions = [session for session in self._sessions() if session.player]
        for start in range(0, len(sessions), _BATCH):
            await asyncio.gather(*map(_check, sessions[start : start + _BATCH]))
            await asyncio.sleep(_BATCH_SECONDS)
        return len(sessions)


async def _check(session: Session) -> None:
    """A player who is missing is left alone, since the store may only have come back empty."""
    with suppress(Unavailable):  # The store's recovery counts as a gap, which starts a new pass.
        player = await session.services.players.records.get(session.player)
        if player and not player.deleted and not has_device(player, session.device.id):
            session.hear(SignedOut(session.device.id))
