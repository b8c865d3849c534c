"""Servers' addresses, as people type and paste them."""

from ipaddress import ip_address
from typing import Literal, NamedTuple, Self
from urllib.parse import urlsplit

from cubematch_client._errors import BadAddress

DEFAULT_SERVER = "http://127.0.0.1:8765"

_WEB_SCHEMES = {"http": "http", "ws": "http", "https": "https", "wss": "https"}
_USUAL_PORTS = {"http": 80, "https": 443}


class Address(NamedTuple):
    """Where a server is, however that was spelt."""

    url: str
    """Its web page, with no slash at the end."""

    loopback: bool

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `host:port`, a page's address, an invite link, or the WebSocket's own address."""
        text = text.strip()
        try:
            parts = urlsplit(text if "://" in text else f"http://{text}")
            scheme, port = _WEB_SCHEMES[parts.scheme], parts.port
            host = (parts.hostname or "").encode("idna").decode()
        except (KeyError, ValueError):
            host = ""
        if not host or " " in text or not text.isprintable():
            raise BadAddress(f"{text!r} is not a server's address, such as {DEFAULT_SERVER}")
        place = f"[{host}]" if ":" in host else host
        if port not in (None, _USUAL_PORTS[scheme]):
            place += f":{port}"
        path = parts.path.rstrip("/").removesuffix("/ws")
        return cls(f"{scheme}://{place}{path}", _is_loopback(host))

    @property
    def socket(self) -> str:
        return f"ws{self.url.removeprefix('http')}/ws"

    def invite(self, code: str) -> str:
        return f"{self.url}/#{code}"

    def link(
        self, kind: Literal["watch", "replay", "transfer", "card", "results"], key: str
    ) -> str:
        return f"{self.url}/#{kind}={key}"


def _is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
