"""The budgets of this node, of each address and of each player, over all their sockets.

A unit of cost is about one read of the store, or one frame sent. A push is four.
"""

from math import inf
from weakref import WeakValueDictionary

from cubematch_server.runtime.budget import Allowance, Budget, Urgency
from cubematch_server.settings import Settings

# A line for each `Urgency`. Less urgent work stops sooner, and so leaves room for the rest.
_PLAYER = (
    Allowance(ahead=4, running=inf, waiting=inf),
    Allowance(ahead=3, running=8, waiting=inf),
    Allowance(ahead=3, running=inf, waiting=inf),
    Allowance(ahead=2, running=6, waiting=32),
    Allowance(ahead=1, running=4, waiting=32),
    Allowance(ahead=1, running=inf, waiting=inf),
)
# An address may run only a little ahead, because what it spends at once holds everyone up.
_ADDRESS = (
    Allowance(ahead=0.100, running=inf, waiting=inf),
    Allowance(ahead=0.050, running=96, waiting=inf),
    Allowance(ahead=0.050, running=inf, waiting=inf),
    Allowance(ahead=0.035, running=64, waiting=1500),
    Allowance(ahead=0.020, running=48, waiting=1500),
    Allowance(ahead=0.015, running=inf, waiting=inf),
)
_NODE = (
    Allowance(ahead=0, running=inf, waiting=inf),
    Allowance(ahead=0, running=768, waiting=inf),
    Allowance(ahead=0, running=inf, waiting=inf),
    Allowance(ahead=0, running=512, waiting=12_000),
    Allowance(ahead=0, running=256, waiting=2000),
    Allowance(ahead=0, running=inf, waiting=inf),
)
_UNLIMITED = (Allowance(ahead=0, running=inf, waiting=inf),) * len(_NODE)


class Budgets:
    """A budget lasts for as long as a connection or some work holds it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._node = Budget(inf, _NODE)
        self._unlimited = Budget(inf, _UNLIMITED, self._node)
        self._addresses = WeakValueDictionary[str, Budget]()
        self._players = WeakValueDictionary[str, Budget]()

    def of_address(self, address: str) -> Budget:
        if (rate := self._settings.cost_per_address) == inf:
            return self._unlimited
        if (budget := self._addresses.get(address)) is None:
            budget = self._addresses[address] = Budget(rate, _ADDRESS, self._node)
        return budget

    def of_player(self, player: str, address: Budget) -> Budget:
        if (rate := self._settings.cost_per_player) == inf:
            return address
        budget = self._players.get(player)
        if budget is None or budget.parent is not address:
            budget = self._players[player] = Budget(rate, _PLAYER, address)
        return budget

    def charge(self, player: str, cost: float) -> None:
        """Charge a player who is on this node, and the address from which they last connected."""
        if budget := self._players.get(player):
            budget.charge(cost)

    async def afford(self, player: str, cost: float) -> None:
        """As `charge`, but wait until they can pay, so that a crowd of such work is spread out."""
        if budget := self._players.get(player):
            await budget.afford(Urgency.UNDER_WAY, cost)

    def find(self, player: str) -> Budget | None:
        """The budget of a player who is on this node."""
        return self._players.get(player)

    def address_of(self, player: str) -> Budget | None:
        budget = self._players.get(player)
        return budget.parent if budget else None
