"""The services that may be posted to. An endpoint comes from a client, and could be anything."""

import re
from enum import Enum, auto

_PATH = r"/[!-\[\]-~]*"

_OF_BROWSERS = re.compile(
    r"https://(?:"
    r"fcm\.googleapis\.com|jmt17\.google\.com"  # Chrome and its kin; Chromium
    r"|updates\.push\.services\.mozilla\.com"
    r"|[a-z0-9-]{1,63}\.push\.apple\.com"
    r"|[a-z0-9-]{1,63}\.notify\.windows\.com"  # Edge
    rf"){_PATH}"
)


class PostResult(Enum):
    DONE = auto()
    """The service took the notification, or refused it for good."""
    TRY_AGAIN = auto()
    GONE = auto()
    """The subscription has ended."""


def is_allowed(endpoint: str, stand_in_port: float = 0) -> bool:
    """Tests have a stand-in for a service, on loopback."""
    if stand_in_port and re.fullmatch(rf"http://127\.0\.0\.1:{stand_in_port:.0f}{_PATH}", endpoint):
        return True
    return bool(_OF_BROWSERS.fullmatch(endpoint))
