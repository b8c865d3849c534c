"""The operator's contact address, which turns notifications on."""

import re
from importlib.util import find_spec

from cubematch_server.settings import OperatorError

_HOST = r"[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
_EMAIL = re.compile(rf"(?:mailto:)?([!-9;-?A-~]+@{_HOST})")
_SITE = re.compile(rf"(https://{_HOST})/?")


def checked(given: str) -> str:
    """As push services want it: a `mailto:` or an `https:` URL."""
    if email := _EMAIL.fullmatch(given):
        contact = f"mailto:{email[1]}"
    elif site := _SITE.fullmatch(given):
        contact = site[1]
    else:
        raise OperatorError(
            f"Write --push-contact as you@example.org or https://example.org, not {given!r}."
        )
    if find_spec("pywebpush") is None:
        raise OperatorError(
            "--push-contact needs the extra `push`. In a clone: .venv/bin/pip install -e '.[push]'"
        )
    return contact
