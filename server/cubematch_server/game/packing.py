"""The rounds of a finished game, in about an eighth of the bytes.

A packed round is its salt, and then one number whose digits have mixed bases. It leaves out all
that follows from the deal and the pushes. Stored games depend on every digit staying as it is.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from cubematch_protocol.board import CHARACTERS, HOLES
from cubematch_server.game.deal import LIES, Setup
from cubematch_server.game.game import Game
from cubematch_server.game.round import MAX_PUSHES, OPENING, Round

_SALT_BYTES = 16
_LIES = tuple(lie for lies in LIES for lie in lies)
_LIE_NUMBERS = {lie: number for number, lie in enumerate(_LIES)}
_CHARACTERS = bytes(range(CHARACTERS))

# The bases of: the starter, the call, the count of pushes; the cards and the labels; the cubes.
_DEAL = (2, 2, MAX_PUSHES + 1, *[CHARACTERS] * (4 + CHARACTERS), *[len(_LIES)] * len(HOLES))
_PUSH = (len(HOLES), CHARACTERS)
"""The bases of each push after the opening."""


def pack(game: Game) -> tuple[Game, tuple[bytes, ...]]:
    """The game without its rounds, and those packed. A game with other cubes stays as it is."""
    packed = tuple(map(_pack_round, game.rounds))
    return (replace(game, rounds=()), packed) if packed and all(packed) else (game, ())


def unpack(game: Game, packed: tuple[bytes, ...]) -> Game:
    return replace(game, rounds=tuple(map(_unpack_round, packed))) if packed else game


@lru_cache(maxsize=128)  # A round is packed for the archive, and soon again for its room.
def _pack_round(past: Round) -> bytes:
    setup, pushes = past.setup, past.log[len(OPENING) :]
    if (cubes := _labels_and_lies(setup.cubes)) is None:
        return b""
    cards = (*setup.cards[0], *setup.cards[1])
    digits = (past.starter, past.called, past.length, *cards, *cubes, *pushes)
    number = 0
    for digit, base in zip(digits[::-1], (_DEAL + _PUSH * (len(pushes) // 2))[::-1], strict=True):
        number = number * base + digit
    return bytes.fromhex(setup.salt) + number.to_bytes((number.bit_length() + 7) // 8)


def _unpack_round(packed: bytes) -> Round:
    number = int.from_bytes(packed[_SALT_BYTES:])

    def take(bases: Sequence[int]) -> Iterator[int]:
        nonlocal number
        for base in bases:
            number, digit = divmod(number, base)
            yield digit

    starter, called, length, a, b, c, d, *cubes = take(_DEAL)
    labels, lies = bytes(cubes[:CHARACTERS]), b"".join(_LIES[one] for one in cubes[CHARACTERS:])
    setup = Setup(packed[:_SALT_BYTES].hex(), ((a, b), (c, d)), lies.translate(labels.ljust(256)))
    log = OPENING + bytes(take(_PUSH * (length - 1))) if length else b""
    return replace(Round.replayed(setup, starter, log), called=bool(called))


def _labels_and_lies(cubes: bytes) -> list[int] | None:
    """What `deal` chose: a label for each character, and the cube in each hole as it lies."""
    for labels in _possible_labels(cubes):
        plain = cubes.translate(bytes.maketrans(labels, _CHARACTERS))
        with suppress(KeyError):
            return [*labels, *(_LIE_NUMBERS[plain[at : at + 6]] for at in range(0, len(plain), 6))]
    return None


def _possible_labels(cubes: bytes) -> Iterator[bytes]:
    """Before they are labelled, two characters are never opposite if they are 4 or 8 apart,
    modulo 15. Steps of 4 visit them all, so the labels are known but for a start and a direction.
    """
    apart = [set(_CHARACTERS) - {one} for one in _CHARACTERS]
    for one, other in zip(cubes[0::2], cubes[1::2], strict=True):
        apart[one].discard(other)
        apart[other].discard(one)
    ring = [0]
    while len(ring) < CHARACTERS:
        # Two that are 4 apart share two such neighbours, and two that are 8 apart share one.
        near = apart[ring[-1]]
        if not (onward := [one for one in near.difference(ring) if len(near & apart[one]) == 2]):
            return
        ring.append(min(onward))
    for start in _CHARACTERS:
        for step in (4, -4):  # Four steps of 4 add 1.
            yield bytes(ring[(start + step * one) % CHARACTERS] for one in _CHARACTERS)
