"""The limit on open files. Each socket is one, and a node that runs out can't reach its store."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from cubematch_server.settings import Settings

_FOR_THE_NODE = 128
"""For its store, its bots' processes, its saves, and the sockets that it is turning away."""


def fit(settings: Settings) -> tuple[Settings, str | None]:
    """Raise the limit as far as it goes. Give settings that stay within it, and any warning."""
    needed = int(settings.connections_per_node) + _FOR_THE_NODE
    if (limit := _raised_limit(needed)) is None or limit >= needed:
        return settings, None
    sockets = max(limit - _FOR_THE_NODE, limit // 2)
    return replace(settings, connections_per_node=sockets), (
        f"`ulimit -n` is {limit}, so a node takes at most {sockets} sockets. "
        f"Raise it to {needed}, or lower CUBEMATCH_CONNECTIONS_PER_NODE."
    )


def _raised_limit(needed: int) -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return None
    for wanted in (hard, needed, 10_240):  # macOS calls its hard limit infinite, and refuses it.
        with suppress(ValueError, OSError):
            if wanted > soft:
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return wanted
    return soft


class SpareFiles:
    """Files that are held open so that one job can still open some when sockets have the rest."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._held: list[int] = []

    @contextmanager
    def lent(self) -> Iterator[None]:
        """The block must not await, or a new socket could take them."""
        self.close()
        try:
            yield
        finally:
            with suppress(OSError):
                while len(self._held) < self._count:
                    self._held.append(os.open(os.devnull, os.O_RDONLY))

    def close(self) -> None:
        while self._held:
            os.close(self._held.pop())
