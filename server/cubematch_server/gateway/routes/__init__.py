"""What each request does and costs. Each feature has a module, which ends with its table.

News for a connection, such as a pairing, has a route too, and is never refused.

A cost is in the units of `runtime/budgets.py`, on top of what any frame costs to read. It also
covers later work that the request causes: the cost of a new room includes its ending. Work whose
size is not known beforehand, such as reading a player's rooms, is charged where it is done.
"""

from cubematch_server.gateway.routes import (
    devices,
    friends,
    matchmaking,
    notifications,
    parties,
    players,
    results,
    rooms,
)
from cubematch_server.gateway.session import Routes

ROUTES: Routes = {
    **rooms.ROUTES,
    **players.ROUTES,
    **devices.ROUTES,
    **friends.ROUTES,
    **matchmaking.ROUTES,
    **results.ROUTES,
    **parties.ROUTES,
    **notifications.ROUTES,
}
