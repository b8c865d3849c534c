"""Room, party, transfer and card codes, as people read them out and type them."""

ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
"""No 0, O, 1, I or L, which look alike."""

LENGTH = 6
PARTY_LENGTH = 8
TRANSFER_LENGTH = 12
CARD_LENGTH = 32

_DASHES = str.maketrans("", "", "-‐‑‒–—−")


def tidy(typed: str) -> str:
    """A code without its spaces and dashes, in capitals."""
    return "".join(typed.translate(_DASHES).split()).upper()


def is_room_code(code: str) -> bool:
    """Whether a tidied code could name a room."""
    return len(code) == LENGTH and not code.strip(ALPHABET)
