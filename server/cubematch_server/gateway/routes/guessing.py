"""Limiting guesses at codes. Any answer about a room or a party shows whether its code exists."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from cubematch_protocol.errors import Code, Refused
from cubematch_server.gateway.session import Session


@asynccontextmanager
async def as_a_guess(
    session: Session, wrong: Code, is_own: Callable[[], Awaitable[bool]]
) -> AsyncIterator[None]:
    """Count a refusal with the code `wrong` against the address, and refuse it after too many.

    A code that `is_own` still works then, so one guesser at a school can't lock the others out.
    """
    wrong_codes = session.services.limits.wrong_codes
    if (wait := wrong_codes.wait_ms(session.address)) and not await is_own():
        raise Refused(Code.RATE_LIMITED, retry_ms=wait)
    try:
        yield
    except Refused as refusal:
        if refusal.code == wrong:
            wrong_codes.spend(session.address)
        raise
