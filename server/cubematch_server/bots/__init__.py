"""The house bots, and the processes in which `hard` thinks.

Each bot is a pure function from a seat's views so far to a push.
"""

from cubematch_protocol.bot import Bot
from cubematch_server.bots.easy import easy
from cubematch_server.bots.hard import hard
from cubematch_server.bots.medium import medium
from cubematch_server.bots.yardsticks import at_random, greedy

HOUSE_BOTS: dict[str, Bot] = {"easy": easy, "medium": medium, "hard": hard}

NAMED_BOTS: dict[str, Bot] = {**HOUSE_BOTS, "greedy": greedy, "random": at_random}
"""Those that a bot's author can ask for by name."""
