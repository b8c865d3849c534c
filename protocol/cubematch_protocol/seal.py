"""The seal, which shows that the server did not choose the cards after seeing the line."""

import hashlib
from typing import Annotated

import msgspec

from cubematch_protocol.fields import Cube, Hole, Pair, Record, about
from cubematch_protocol.view import Result


class Deal(Record, frozen=True, kw_only=True):
    """The JSON inside the string `deal`: a round's cards and starting position."""

    salt: Annotated[str, about("32 random hex digits, so that the seal reveals nothing.")]
    cards: Annotated[tuple[Pair, Pair], about("By seat.")]
    cubes: Annotated[
        dict[Hole, Cube],
        about("By hole as seat 0 sees it. The first pair has the faces towards seats 0 and 1."),
    ]


def seal_of(deal: str) -> str:
    """The seal of a deal's text."""
    return hashlib.sha256(deal.encode()).hexdigest()


def seal_holds(seal: str, result: Result) -> bool:
    """Whether a result's deal has the seal given at the deal, and the cards shown are its cards."""
    if result.deal is None or seal_of(result.deal) != seal:
        return False
    try:
        return msgspec.json.decode(result.deal, type=Deal).cards == result.cards
    except (msgspec.DecodeError, RecursionError):
        return False
