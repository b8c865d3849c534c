"""Every feature of the server, built and wired together.

Each `_add_…` method builds the feature in the folder of that name, and registers its jobs and its
background loops. The requests that reach each feature are in `gateway/routes/`.
"""

from collections.abc import Mapping

from cubematch_server.friends.blocks import Blocks
from cubematch_server.friends.friends import Friends
from cubematch_server.limits import Limits
from cubematch_server.matchmaking.block_filter import BlockFilter
from cubematch_server.matchmaking.house import HouseOpponents
from cubematch_server.matchmaking.lobby import Lobby
from cubematch_server.matchmaking.matchmaker import Matchmaker
from cubematch_server.matchmaking.online_bots import OnlineBots
from cubematch_server.matchmaking.open_tables import OpenTables
from cubematch_server.matchmaking.pairings import Pairings
from cubematch_server.matchmaking.queue import QUEUE
from cubematch_server.matchmaking.queue_record import QueueRecord
from cubematch_server.matchmaking.ticket_issuer import TicketIssuer
from cubematch_server.moderation.admission import Admission
from cubematch_server.moderation.announcements import Announcements
from cubematch_server.moderation.bot_names import BotNames
from cubematch_server.notifications.notifier import Notifier
from cubematch_server.notifications.subscriber import SUBSCRIBER
from cubematch_server.notifications.subscribers import Subscribers
from cubematch_server.notifications.wording import Wording
from cubematch_server.parties.director import Director
from cubematch_server.parties.followers import Followers
from cubematch_server.parties.parties import Parties
from cubematch_server.parties.party import PARTY
from cubematch_server.parties.party_records import PartyRecords
from cubematch_server.players.deletion import Deletion
from cubematch_server.players.devices import Devices
from cubematch_server.players.news import PlayerNews
from cubematch_server.players.player import PLAYER
from cubematch_server.players.players import Players
from cubematch_server.players.profiles import Profiles
from cubematch_server.results.archive import Archive
from cubematch_server.results.careers import Careers
from cubematch_server.results.ladders import Ladders
from cubematch_server.results.scores import Scores
from cubematch_server.results.standings import Standings
from cubematch_server.results.suspects import Suspects
from cubematch_server.rooms.cache import Cache
from cubematch_server.rooms.endings import Endings
from cubematch_server.rooms.job import RoomJob
from cubematch_server.rooms.outages import UPTIME, Outages
from cubematch_server.rooms.rooms import Rooms
from cubematch_server.rooms.stored import ROOM
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.runtime.tasks import Loop, TaskPool
from cubematch_server.seating.challenge_inbox import ChallengeInbox
from cubematch_server.seating.challenge_takers import ChallengeTakers
from cubematch_server.seating.challenges import Challenges
from cubematch_server.seating.deleted_names import DeletedNames
from cubematch_server.seating.live_games import LiveGames
from cubematch_server.seating.my_games import MyGames
from cubematch_server.seating.rematches import Rematches
from cubematch_server.seating.seating import Seating
from cubematch_server.web.site import File, language_files


class Services:
    """What every connection of a node shares. The operator's commands use the same objects."""

    def __init__(self, runtime: Runtime, files: Mapping[str, File] = {}) -> None:
        """`files` are the page's. Notifications take their wording from its language files."""
        self.settings = runtime.settings
        self.clock = runtime.clock
        self.fleet = runtime.fleet
        self.alarms = runtime.alarms
        self.pulse = runtime.pulse
        self.limits = Limits(runtime.settings)
        self.budgets = Budgets(runtime.settings)
        self.tasks = TaskPool()
        """The work that requests have started, which a drain waits for. A move needs no task."""
        self.loops: list[Loop] = []
        """A node runs these for as long as it serves."""
        self.metric_loops: list[Loop] = []
        """A node also runs these, if it serves metrics."""

        self.cache = Cache(runtime)
        self.rooms = Rooms(runtime, self.cache)
        self.endings = Endings()

        self._add_players(runtime)
        self._add_moderation(runtime)
        self._add_results(runtime)
        self._add_friends(runtime)
        self._add_seating(runtime)
        self._add_matchmaking(runtime)
        self._add_parties(runtime)
        self._add_notifications(runtime, files)
        self._handle_endings(runtime)
        self._handle_deletions(runtime)

    async def close(self) -> None:
        if self.notifier:
            await self.notifier.close()

    def _add_players(self, runtime: Runtime) -> None:
        self.players = Players(runtime)
        self.player_news = PlayerNews(runtime)
        self.profiles = Profiles(runtime, self.players)
        self.devices = Devices(runtime, self.players, self.profiles, self.player_news)

    def _add_moderation(self, runtime: Runtime) -> None:
        self.admission = Admission(runtime)
        self.announcements = Announcements(runtime, self.admission)
        self.loops.append(self.announcements.run)

    def _add_results(self, runtime: Runtime) -> None:
        players, profiles, admission = self.players, self.profiles, self.admission
        self.archive = Archive(runtime, self.budgets, players, profiles)
        self.standings = Standings(runtime, players)
        self.scores = Scores(runtime, self.budgets, players, self.archive)
        self.suspects = Suspects(runtime, players)
        self.ladders = Ladders(runtime, players, profiles, self.standings, admission)
        self.careers = Careers(
            runtime, players, self.standings, self.scores, self.suspects, self.ladders, admission
        )
        self.loops.append(self.archive.daily_count.keep_saved)

    def _add_friends(self, runtime: Runtime) -> None:
        budgets, players = self.budgets, self.players
        self.blocks = Blocks(runtime, budgets, players)
        self.friends = Friends(runtime, budgets, players, self.blocks, self.archive.games_of)

    def _add_seating(self, runtime: Runtime) -> None:
        """The ways into a room, each player's list of rooms, and a room's own job."""
        budgets, rooms, players = self.budgets, self.rooms, self.players
        self._inbox = inbox = ChallengeInbox(runtime, players)
        self.takers = ChallengeTakers(runtime, players, self.blocks, self.admission)
        self.deleted_names = DeletedNames(runtime, budgets, rooms, players)
        self.my_games = MyGames(runtime, budgets, rooms, players, self.endings)
        self.live_games = LiveGames(runtime, rooms, players, self.my_games, inbox)
        self.seating = Seating(
            runtime,
            budgets,
            rooms,
            players,
            self.profiles,
            self.my_games,
            self.live_games,
            self.blocks,
            self.friends,
            inbox,
            self.admission,
        )
        self.rematches = Rematches(
            runtime, rooms, self.my_games, self.seating, self.blocks, self.admission
        )
        self.challenges = Challenges(
            runtime, budgets, rooms, self.friends, self.takers, inbox, self.seating, self.live_games
        )
        outages = Outages(runtime)
        job = RoomJob(runtime, budgets, self.cache, self.endings, outages, self.rematches.make_room)
        runtime.scheduler.register(ROOM, job.run_due)
        runtime.scheduler.register(UPTIME, outages.run_due)
        self.loops.append(self.live_games.run)

    def _add_matchmaking(self, runtime: Runtime) -> None:
        players, standings, admission = self.players, self.standings, self.admission
        self._queue = queue = QueueRecord(runtime)
        pairings = Pairings(
            queue, self.seating, self.player_news, standings.with_stakes, self.tasks
        )
        house = HouseOpponents(runtime, standings.last_was_barred)
        issuer = TicketIssuer(runtime, self.rooms, players, self.my_games, house, admission)
        blocked = BlockFilter(self.blocks, runtime.clock)
        self.matchmaker = Matchmaker(runtime, queue, pairings, issuer, blocked, house, admission)
        bots = OnlineBots(
            runtime, self.takers, players, self.profiles, admission, standings.is_provisional
        )
        self.open_tables = tables = OpenTables(runtime, self.rooms, admission)
        self.lobby = Lobby(runtime, self.blocks, queue.records, tables, bots)
        self.bot_names = BotNames(players, self.profiles, [bots.ids, self.ladders.bots_shown])
        runtime.scheduler.register(QUEUE, pairings.run_due)
        self.loops += [self.matchmaker.run, self.lobby.keep_fresh]

    def _add_parties(self, runtime: Runtime) -> None:
        records = PartyRecords(runtime, self.tasks)
        self.parties = Parties(
            runtime, self.budgets, records, self.players, self.profiles, self.blocks
        )
        self.party_director = Director(
            runtime,
            records,
            self.rooms,
            self.seating,
            self.blocks,
            self.admission,
        )
        self.party_followers = Followers(runtime, records)
        runtime.scheduler.register(PARTY, self.party_director.run_due)
        self.loops += [self.party_followers.run, self.party_director.pairer.run]
        self.metric_loops.append(self.parties.report)

    def _add_notifications(self, runtime: Runtime, files: Mapping[str, File]) -> None:
        self.subscribers = Subscribers(runtime, self.budgets, self.players, self.tasks)
        self.notifier: Notifier | None = None
        """None unless the operator has turned notifications on."""
        if contact := runtime.settings.push_contact:
            from cubematch_server.notifications.web_push import WebPush  # It needs an extra.

            self.notifier = Notifier(
                runtime,
                self.rooms,
                self.players,
                self.subscribers,
                self.friends,
                self.player_news,
                Wording(language_files(files)),
                WebPush(contact),
            )
            self.cache.observer = self.subscribers.look_at
            runtime.scheduler.register(SUBSCRIBER, self.notifier.run_due)

    def _handle_endings(self, runtime: Runtime) -> None:
        """What happens when a game ends, in this order."""
        self.endings.handlers += [
            self.deleted_names.remember,
            self._inbox.clear,
            self.archive.add,
            self.careers.count_game,
            self.friends.count_game,
            self.parties.count_game,
        ]

    def _handle_deletions(self, runtime: Runtime) -> None:
        """What happens when a player is deleted, in this order."""
        self.deletion = Deletion(
            runtime,
            self.players,
            self.player_news,
            [
                self._queue.forget,
                self.challenges.forget,
                self.parties.forget,
                self.my_games.resign_all,
                self.deleted_names.forget,
                self.archive.forget,
                self.careers.forget,
                self.friends.forget,
                self.blocks.forget,
                self.subscribers.forget,
                self.admission.forget,
                self.profiles.forget,
            ],
        )
        runtime.scheduler.register(PLAYER, self.deletion.run_due)
