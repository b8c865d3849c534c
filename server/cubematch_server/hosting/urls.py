"""The operator's `--redis` URL. No message repeats any of it, since it can hold a password."""

import re
from urllib.parse import parse_qs, urlsplit

from cubematch_server.settings import OperatorError
from cubematch_server.store.connection import Source

_OPTIONS: tuple[str, ...] = (
    "db",
    "ssl_ca_certs",
    "ssl_certfile",
    "ssl_keyfile",
    "ssl_cert_reqs",
    "ssl_check_hostname",
)
"""redis-py takes any of its own arguments from a URL, and some change what its replies are."""

_SENTINEL_OPTIONS = ("sentinel_username", "sentinel_password")


def source_at(url: str) -> Source:
    try:
        return _checked(url)
    except (ValueError, TypeError):
        raise OperatorError(
            "The --redis URL is not valid. Write it as redis://[[USER]:PASSWORD@]HOST[:PORT][/DB], "
            "rediss://…, redis+sentinel://[[USER]:PASSWORD@]HOST[:PORT][,…]/NAME[/DB] or "
            "unix:///PATH, with any / ? # or @ in the password percent-encoded."
        ) from None


def place(source: Source) -> str:
    if sentinels := source.sentinels:
        hosts = ", ".join(f"{host}:{port}" for host, port in sentinels.addresses)
        return f"the master {sentinels.name} of the sentinels {hosts}"
    options = source.pool.connection_kwargs
    return options.get("path") or f"{options.get('host', 'localhost')}:{options.get('port', 6379)}"


def _checked(url: str) -> Source:
    # Without the hosts, of which there may be several.
    parts = urlsplit(re.sub("://[^/?#]*", "://", url, count=1))
    if parts.scheme.endswith("+sentinel"):
        path, options = r"/[^/@]+(/\d*)?", _OPTIONS + _SENTINEL_OPTIONS
    else:
        path, options = "/.+" if parts.scheme == "unix" else r"/?\d*", _OPTIONS
    # redis-py passes over these in silence, and would use another database or another host.
    if parts.fragment or not re.fullmatch(path, parts.path):
        raise ValueError
    if parse_qs(parts.query, strict_parsing=True).keys() - options:
        raise OperatorError(f"The --redis URL is not valid. Its options are {', '.join(options)}.")
    source = Source.at(url)
    source.dial()  # An option that doesn't suit the scheme shows only now.
    return source
