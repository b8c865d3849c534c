"""Files whose addresses name their contents, so that a browser may cache them for ever."""

import hashlib
from pathlib import PurePosixPath

FOLDER = "assets/"


def digest(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:16]


class Assets:
    def __init__(self) -> None:
        self.bodies: dict[str, bytes] = {}
        """Each file's contents, by its address."""

    def add(self, name: str, body: bytes) -> str:
        """Return the file's address. It is relative to the page, which may be under a sub-path."""
        path = PurePosixPath(name)
        address = f"{FOLDER}{path.with_suffix('')}.{digest(body)}{path.suffix}"
        self.bodies[address] = body
        return address
