"""What every connection shares."""

from dataclasses import dataclass

from cubematch_server.gateway.limits import Limits
from cubematch_server.lobby.lobby import Lobby
from cubematch_server.rooms.rooms import Rooms
from cubematch_server.runtime.leases import Leases
from cubematch_server.runtime.tasks import Crew
from cubematch_server.settings import Settings


@dataclass(frozen=True)
class Services:
    settings: Settings
    limits: Limits
    leases: Leases
    lobby: Lobby
    rooms: Rooms
    crew: Crew
    """Does what the requests ask."""
