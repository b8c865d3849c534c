"""Making a route from a handler that waits for the store."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from cubematch_protocol import frames
from cubematch_server.gateway.session import Route, Session, Start

R = TypeVar("R")

RequestHandler = Callable[[Session, R], Awaitable[frames.Frame | None]]
"""Gives the reply. None means `ok`, unless a room has already given the session its frame."""


def task(handler: RequestHandler[R]) -> Start:
    """Start a handler that waits for the store."""

    async def answer(session: Session, item: R) -> None:
        try:
            if frame := await handler(session, item):
                session.reply(frame)
        except Exception as failure:
            session.finish(failure)
        else:
            session.finish()

    return lambda session, item: session.services.tasks.start(answer(session, item))


def lookup(handler: RequestHandler[R], cost: int) -> Route:
    """The route of a request that no game needs, and that has a lower rate on each connection."""
    return Route(task(handler), cost, lookup=True)
