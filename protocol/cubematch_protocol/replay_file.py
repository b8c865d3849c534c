"""A replay file's bytes, however an editor has saved them."""

import codecs
import json

import msgspec

from cubematch_protocol.replay import FORMAT, FORMAT_VERSION, SavedGame, version_for
from cubematch_protocol.replay_check import BadReplay, Flaw

MAX_BYTES = 4 * 1024 * 1024
"""Over twice the longest game that the rules allow, widely indented and in UTF-16."""


class _Heading(msgspec.Struct):
    """What every version of the file begins with."""

    format: object = None
    version: object = None


def encode(game: SavedGame) -> bytes:
    return msgspec.json.encode(game) + b"\n"


def decode(data: bytes) -> SavedGame:
    """The game in a file, or `BadReplay`. Whether it could have been played is for `check`."""
    if len(data) > MAX_BYTES:
        raise BadReplay(Flaw.TOO_BIG)
    # Only names have letters outside ASCII, so an old code page costs nothing that is checked.
    decoder = codecs.getincrementaldecoder(json.detect_encoding(data))("replace")
    text = decoder.decode(data).strip("\ufeff\x00\x1a \t\r\n")
    try:
        heading = msgspec.json.decode(text, type=_Heading)
        if heading.format != FORMAT:
            raise BadReplay(Flaw.NOT_A_REPLAY)
        if isinstance(heading.version, int) and heading.version > FORMAT_VERSION:
            raise BadReplay(Flaw.NEWER)
        game = msgspec.json.decode(text, type=SavedGame)
    except (msgspec.DecodeError, RecursionError) as error:
        if "truncated" in str(error):
            raise BadReplay(Flaw.CUT_SHORT) from None
        if FORMAT not in text:
            raise BadReplay(Flaw.NOT_A_REPLAY) from None
        raise BadReplay(Flaw.MALFORMED, str(error)[:200]) from None
    if game.version != (version := version_for(game.result.reason)):
        raise BadReplay(Flaw.MALFORMED, f"`version` must be {version}")
    return game
