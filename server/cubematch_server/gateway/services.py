"""What every connection shares."""

from dataclasses import dataclass

from cubematch_server.friends.blocks import Blocks
from cubematch_server.friends.friends import Friends
from cubematch_server.gateway.limits import Limits
from cubematch_server.matchmaking.matchmaker import Matchmaker
from cubematch_server.matchmaking.open_tables import OpenTables
from cubematch_server.moderation.admission import Admission
from cubematch_server.moderation.announcements import Announcements
from cubematch_server.moderation.bot_names import BotNames
from cubematch_server.notifications.notifier import Notifier
from cubematch_server.notifications.subscribers import Subscribers
from cubematch_server.parties.director import Director
from cubematch_server.parties.followers import Followers
from cubematch_server.parties.parties import Parties
from cubematch_server.players.deletion import Deletion
from cubematch_server.players.devices import Devices
from cubematch_server.players.news import PlayerNews
from cubematch_server.players.players import Players
from cubematch_server.players.profiles import Profiles
from cubematch_server.results.archive import Archive
from cubematch_server.results.careers import Careers
from cubematch_server.results.ladders import Ladders
from cubematch_server.results.scores import Scores
from cubematch_server.results.standings import Standings
from cubematch_server.results.suspects import Suspects
from cubematch_server.rooms.endings import Endings
from cubematch_server.rooms.rooms import Rooms
from cubematch_server.runtime.alarms import Alarms
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.clock import Clock
from cubematch_server.runtime.fleet import Fleet
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.seating.challenge_takers import ChallengeTakers
from cubematch_server.seating.challenges import Challenges
from cubematch_server.seating.deleted_names import DeletedNames
from cubematch_server.seating.live_games import LiveGames
from cubematch_server.seating.my_games import MyGames
from cubematch_server.seating.rematches import Rematches
from cubematch_server.seating.seating import Seating
from cubematch_server.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Services:
    settings: Settings
    limits: Limits
    budgets: Budgets
    clock: Clock
    fleet: Fleet
    alarms: Alarms
    tasks: TaskPool
    """The work that requests have started, which a drain waits for. A move needs no task."""
    rooms: Rooms
    endings: Endings
    players: Players
    player_news: PlayerNews
    my_games: MyGames
    live_games: LiveGames
    profiles: Profiles
    devices: Devices
    deleted_names: DeletedNames
    admission: Admission
    announcements: Announcements
    seating: Seating
    rematches: Rematches
    friends: Friends
    blocks: Blocks
    challenges: Challenges
    subscribers: Subscribers
    notifier: Notifier | None
    """None unless the operator has turned notifications on."""
    deletion: Deletion
    matchmaker: Matchmaker
    open_tables: OpenTables
    parties: Parties
    party_director: Director
    party_followers: Followers
    archive: Archive
    ladders: Ladders
    standings: Standings
    scores: Scores
    careers: Careers
    suspects: Suspects
    takers: ChallengeTakers
    bot_names: BotNames
