"""What a Cubematch server and its clients share: messages, views and the board. No I/O."""

VERSION = 1
"""The version of the protocol that this package describes."""

MAX_FRAME_BYTES = 4096
"""The largest request that a server reads."""

SIGNED_OUT = 4001
"""The close code for the connections of a device that has been signed out."""
