"""What can go wrong in the client. A server's refusal is `Refused`."""

from cubematch_protocol.errors import CubematchError


class BadAddress(CubematchError, ValueError):
    """Some text that was given as a server's address is not one."""


class Unreachable(CubematchError):
    """No server answered. A request that was in flight may or may not have happened."""


class OfferEnded(CubematchError):
    """Your offer was declined, was withdrawn or has lapsed. The view says which."""


class Closed(CubematchError):
    """The client is not open, or has left the room."""
