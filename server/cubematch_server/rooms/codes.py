"""Room codes, and the keys that begin with one."""

import secrets
from random import Random

from cubematch_protocol import codes
from cubematch_server.chance import CHANCE


def new_code(length: int = codes.LENGTH) -> str:
    return "".join(CHANCE.choices(codes.ALPHABET, k=length))


def code_from(seed: str, attempt: int = 0) -> str:
    """A predictable code. Use it only for a room that starts full, where a code gives no seat."""
    return "".join(Random(f"{seed} {attempt}").choices(codes.ALPHABET, k=codes.LENGTH))


def new_key(code: str) -> str:
    """A watch or replay key. It begins with its room's code, so it needs no index."""
    return code + secrets.token_urlsafe(12)


def code_in(key: str) -> str:
    return key[: codes.LENGTH]
