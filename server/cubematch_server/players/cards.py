"""The code on a player card. It begins with its player's id, so it needs no index."""

import base64

from cubematch_protocol.codes import ALPHABET, CARD_LENGTH
from cubematch_server.rooms.codes import new_code

_ID_BYTES, _ID_LENGTH = 9, 15
"""The other 17 characters are the secret, which has 84 bits."""


def new_card(player_id: str) -> str:
    number = int.from_bytes(base64.urlsafe_b64decode(player_id.removeprefix("p_")))
    digits = (number // len(ALPHABET) ** place % len(ALPHABET) for place in range(_ID_LENGTH))
    return "".join(ALPHABET[digit] for digit in digits) + new_code(CARD_LENGTH - _ID_LENGTH)


def player_on(code: str) -> str | None:
    """The id that a tidied code begins with, if it has a card's form."""
    if len(code) != CARD_LENGTH or code.strip(ALPHABET):
        return None
    digits = map(ALPHABET.index, code[:_ID_LENGTH])
    number = sum(digit * len(ALPHABET) ** place for place, digit in enumerate(digits))
    if number.bit_length() > 8 * _ID_BYTES:
        return None
    return "p_" + base64.urlsafe_b64encode(number.to_bytes(_ID_BYTES)).decode()
