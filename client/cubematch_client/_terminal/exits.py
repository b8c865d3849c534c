"""The ways in which a command ends."""

from enum import IntEnum

from rich.text import Text


class Exit(IntEnum):
    FINE = 0
    FAILED = 1
    MISUSED = 2
    INTERRUPTED = 130


class Failed(Exception):
    """A command can't go on, for a reason that is ready to be shown."""

    status = Exit.FAILED

    def __init__(self, reason: Text) -> None:
        super().__init__(reason.plain)
        self.reason = reason


class Unclear(Failed):
    """What was typed, at the prompt or on the command line, means nothing that can be done."""

    status = Exit.MISUSED
