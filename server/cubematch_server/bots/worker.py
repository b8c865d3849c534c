"""A process that thinks for the `hard` bot: a game comes in on each line, and a move goes out.

It ends when its input does, so it goes with the node however the node dies.
"""

import os
import signal
import sys
from random import Random

import msgspec

from cubematch_protocol.bot import Bot, Move
from cubematch_server.bots.hard import hard
from cubematch_server.game.game import Game
from cubematch_server.game.view import views_so_far

_NICENESS = 10

_chance = Random()


def choose(bot: Bot, game: Game) -> Move:
    """The push of the bot whose turn it is. It is given only its seat's views."""
    return bot(views_so_far(game, game.rounds[-1].turn), _chance)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is meant for the node.
    if sys.platform != "win32":
        os.nice(_NICENESS)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Go quietly if the node died mid-move.
    for line in sys.stdin.buffer:
        move = choose(hard, msgspec.json.decode(line, type=Game))
        os.write(sys.stdout.fileno(), msgspec.json.encode(move) + b"\n")


if __name__ == "__main__":
    main()
