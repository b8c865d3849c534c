"""Links, as people paste them."""

import re
from urllib.parse import unquote

from cubematch_client._terminal.exits import Unclear
from cubematch_client._terminal.wording.text import phrase

_COMMANDS = {
    "": "play",
    "watch": "watch",
    "replay": "replay",
    "transfer": "me transfer",
    "card": "me card",
    "results": "parties",
}
"""By the kind of link that each takes. An invite's fragment is its code alone."""

# What a link is copied with, out of a sentence.
_BEFORE_A_LINK = "(<\"'“„«"
_AFTER_A_LINK = ".,;:!?…)>\"'”»"


def split_link(typed: str, kind: str) -> tuple[str, str]:
    """The server's address and the key in a link of this kind. A key alone has no address."""
    page, _, fragment = typed.strip().lstrip(_BEFORE_A_LINK).rstrip(_AFTER_A_LINK).rpartition("#")
    named, _, key = unquote(fragment).rpartition("=")
    if named != kind and named in _COMMANDS and (named or page):
        raise Unclear(phrase("other_link", command=_COMMANDS[named], link=typed))
    if kind and not re.fullmatch(r"[\w \-‐-—]{1,128}", key):
        raise Unclear(phrase("bad_link", typed=f'"{typed}"', kind=kind))
    return page, key
