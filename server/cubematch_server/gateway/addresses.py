"""Whom a socket or a request counts against: its peer, or whoever a trusted proxy says it is."""

import re
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

import structlog

log = structlog.get_logger()

Network = IPv4Network | IPv6Network

_WITH_PORT = re.compile(r"\[(.+)\](?::[0-9]+)?|(.+):[0-9]+")
_MOST_LOGGED = 100


class Addresses:
    def __init__(self, proxies: Sequence[Network]) -> None:
        self._proxies = proxies
        self._warned = False

    def of(self, peer: str, forwarded: str = "") -> str | None:
        """The address that limits count against, or None if only named proxies are known so far.

        Each proxy appends the address that it saw to `X-Forwarded-For`, so the list is true from
        its end for as long as it holds proxies that we trust.
        """
        if not self._proxies and ":" not in peer:
            return peer
        for entry in (peer, *reversed(forwarded.split(","))):
            if not (entry := entry.strip()):
                continue
            if (ip := _read(entry)) is None:
                if entry != peer:
                    self._warn(peer, entry)
                return peer
            if not any(ip in proxy for proxy in self._proxies):
                # One IPv6 home has a whole /64 to choose from.
                return str(ip) if ip.version == 4 else ip.packed[:8].hex()
        return None

    def _warn(self, proxy: str, entry: str) -> None:
        """Once, since a proxy that writes one such entry writes one in every request."""
        if not self._warned:
            self._warned = True
            log.warning(
                "X-Forwarded-For has an entry that is no address, so it counts as the proxy",
                proxy=proxy,
                entry=entry[:_MOST_LOGGED],
            )


def _read(entry: str) -> IPv4Address | IPv6Address | None:
    """No standard covers the header, and proxies add ports, brackets and quotes."""
    entry = entry.strip('"')
    with_port = _WITH_PORT.fullmatch(entry)
    for text in (entry, with_port[1] or with_port[2]) if with_port else (entry,):
        with suppress(ValueError):
            ip = ip_address(text)
            return getattr(ip, "ipv4_mapped", None) or ip
    return None
