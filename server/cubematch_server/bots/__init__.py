"""The house bots, and the processes in which `hard` thinks.

Each bot is a pure function from a seat's views so far to a push.
"""

from cubematch_protocol.bot import Bot
from cubematch_server.bots.easy import easy
from cubematch_server.bots.hard import hard
from cubematch_server.bots.medium import medium

HOUSE_BOTS: dict[str, Bot] = {"easy": easy, "medium": medium, "hard": hard}
