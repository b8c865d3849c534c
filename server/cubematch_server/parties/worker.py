"""A process that pairs players: an entry comes in on each line, and its pairs go out.

It ends when its input does, so it goes with the node however the node dies.
"""

import signal
import sys

import msgspec

from cubematch_server.parties.entrants import Entry
from cubematch_server.parties.pairing import pair


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is meant for the node.
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for line in sys.stdin.buffer:
        pairs = pair(msgspec.json.decode(line, type=Entry))
        sys.stdout.buffer.write(msgspec.json.encode(pairs) + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
