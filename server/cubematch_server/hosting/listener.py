"""The listening socket, and the addresses at which people can reach it."""

import errno
import socket
from contextlib import suppress

from cubematch_server.settings import OperatorError

EVERYWHERE = ("0.0.0.0", "::")


def listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda one: one[0] != socket.AF_INET)
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(address, family=family, dualstack_ipv6=both)
    except (OSError, UnicodeError) as error:
        match getattr(error, "errno", None):
            case errno.EADDRINUSE:
                problem = f"Port {port} is in use. Stop what is using it, or give another --port."
            case errno.EACCES:
                problem = f"This user may not listen on port {port}. Give a --port above 1023."
            case _:
                problem = f"Can't listen on {host!r}. Give --host an address of this machine."
        raise OperatorError(problem) from None


def url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def lan_url(host: str, port: int) -> str | None:
    """Where phones find a server that listens on `host`, if this machine is on a network."""
    reachable = _lan_host() if host in EVERYWHERE else host
    return url(reachable, port) if reachable else None


def _lan_host() -> str | None:
    """This machine's address on its own network, if it is on one."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        # Connecting a UDP socket only looks the route up: nothing is sent.
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return None
