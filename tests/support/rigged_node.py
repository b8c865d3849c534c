"""`cubematch-server`, except that a test can fix its next deal by leaving it in a file.

`RIGGED_ABSENCE_MS` shortens the half minute after which a game is claimed or an offer lapses.
Under pytest it also checks its traffic against schema.json, whoever the client is.
"""

import json
import os
import runpy
import traceback
from pathlib import Path

import msgspec

from cubematch_server import cli
from cubematch_server.game.deal import Setup, deal
from cubematch_server.gateway import session
from cubematch_server.gateway.connection import Connection
from cubematch_server.rooms import forfeits, offers, room, steps


def next_deal(chance):
    waiting = sorted(Path(os.environ["RIGGED_DEALS"]).glob("*.json"))
    if not waiting:
        return deal(chance)
    setup = msgspec.json.decode(waiting[0].read_bytes(), type=Setup)
    waiting[0].unlink()
    return setup


def check_traffic():
    """A misfit prints a traceback, which fails the node's test, and changes nothing else."""
    check = runpy.run_path(str(Path(__file__).with_name("schema.py")))["check"]
    send, decode_request = Connection.send, session.decode_request

    def report(name, data):
        try:
            check(name, json.loads(data.decode()))
        except AssertionError:
            traceback.print_exc()
        except RecursionError:
            pass  # The server's parser goes a few levels deeper than Python's.

    def checked_send(connection, frame):
        report("ServerMessage", frame)
        send(connection, frame)

    def checked_decode(data):
        request = decode_request(data)
        report("ClientMessage", data)
        return request

    Connection.send, session.decode_request = checked_send, checked_decode


if __name__ == "__main__":
    steps.deal = next_deal
    if absence_ms := os.environ.get("RIGGED_ABSENCE_MS"):
        room.ABSENCE_MS = forfeits.ABSENCE_MS = offers.ABSENCE_MS = int(absence_ms)
    if os.environ.get("RIGGED_CHECKS"):
        check_traffic()
    cli.main()
