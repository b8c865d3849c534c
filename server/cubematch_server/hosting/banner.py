"""What the server says when it is ready."""

import io
import sys
from contextlib import suppress
from pathlib import Path

import segno

from cubematch_server.hosting import listener
from cubematch_server.hosting.open_store import OpenedStore


def show(
    host: str, port: int, opened: OpenedStore, data: Path, *, lan: bool, proxied: bool
) -> None:
    everywhere = host in listener.EVERYWHERE
    lines = [
        f"Cubematch is ready: {listener.url('127.0.0.1' if everywhere else host, port)}",
        f"Store: {opened.name}. {opened.promise}",
        *([opened.migration] if opened.migration else []),
    ]
    if not lan:
        lines += [] if everywhere or proxied else ["To play from phones at home, start with --lan."]
    elif address := listener.lan_url(host, port):
        lines += [f"On your home network: {address}", _qr_code(address)]
        lines += ["Scan this code with a phone on the same Wi-Fi. Keep this window open."]
        lines += _compare_and_save(address, data / "lan-address")
    else:
        lines.append("This machine is on no network, so there is no address for phones.")
    print(*lines, "Ctrl-C stops it.", sep="\n", flush=True)


def _compare_and_save(address: str, saved: Path) -> list[str]:
    """A browser keeps its player under the address, so at a new one everybody is a new guest."""
    last = address
    with suppress(OSError):
        last = saved.read_text("utf-8", "replace").strip() or address
    with suppress(OSError):
        saved.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        saved.write_text(address + "\n", "utf-8")
    if last == address:
        return []
    return [
        f"Warning: last time the address was {last}. Phones know their players only at that one.",
        "A player card brings a player back. Your router can keep this machine's address fixed.",
    ]


def _qr_code(address: str) -> str:
    drawn = io.StringIO()
    # The compact form needs block characters. The other needs only colours.
    unicode = "utf" in (sys.stdout.encoding or "").lower()
    segno.make_qr(address).terminal(drawn, border=2, compact=unicode)
    return drawn.getvalue().rstrip("\n")
