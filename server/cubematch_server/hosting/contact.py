"""`--contact`: where a player or a parent can reach the operator. The page links to it."""

import re

from cubematch_server.settings import OperatorError

_HOST = r"[\w-]+(?:\.[\w-]+)+"
_EMAIL = re.compile(rf"(?:mailto:)?([\w.+'-]+@{_HOST})")
_PAGE = re.compile(rf"https://{_HOST}(?::\d+)?(?:[/?#][\w.~:/?#@!$&()*+,;=%-]*)?")


def as_link(given: str) -> str:
    if email := _EMAIL.fullmatch(given):
        return f"mailto:{email[1]}"
    if _PAGE.fullmatch(given):
        return given
    raise OperatorError(
        f"Write --contact as you@example.org or https://example.org/contact, not {given!r}."
    )
