"""A node: the parts wired together, its start, and its orderly end."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple

from websockets.frames import CloseCode

from cubematch_server import metrics
from cubematch_server.abilities import ABILITIES
from cubematch_server.admin.census import Census
from cubematch_server.admin.roll_call import Reporter
from cubematch_server.friends.blocks import Blocks
from cubematch_server.friends.friends import Friends
from cubematch_server.gateway.addresses import Addresses, Network
from cubematch_server.gateway.connection import OpenSocket
from cubematch_server.gateway.http import HttpConnection
from cubematch_server.gateway.limits import Limits
from cubematch_server.gateway.services import Services
from cubematch_server.matchmaking.block_filter import BlockFilter
from cubematch_server.matchmaking.house import HouseOpponents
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
from cubematch_server.parties.parties import Parties, count_in_party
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
from cubematch_server.rooms.outages import UPTIME, Outages
from cubematch_server.rooms.rooms import Rooms
from cubematch_server.rooms.stored import ROOM
from cubematch_server.rooms.upkeep import Upkeep
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.seating.challenge_inbox import ChallengeInbox
from cubematch_server.seating.challenge_takers import ChallengeTakers
from cubematch_server.seating.challenges import Challenges
from cubematch_server.seating.deleted_names import DeletedNames
from cubematch_server.seating.live_games import LiveGames
from cubematch_server.seating.my_games import MyGames
from cubematch_server.seating.rematches import Rematches
from cubematch_server.seating.seating import Seating
from cubematch_server.settings import Settings
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.store import Store
from cubematch_server.web.site import File, Site, language_files

_BACKLOG = 4096


class NodeConfig(NamedTuple):
    """All that the operator has said about a node."""

    settings: Settings
    files: Mapping[str, File]
    proxies: Sequence[Network] = ()
    replicas: int = 0
    metrics_at: tuple[str, int] | None = None

    def for_worker(self, number: int) -> "NodeConfig":
        """Each worker counts for itself, on the next port up."""
        at = self.metrics_at
        return self._replace(metrics_at=at and (at[0], at[1] + number))


def wire(runtime: Runtime, cache: Cache, limits: Limits, files: Mapping[str, File]) -> Services:
    """Build the features, and say who handles each event and each kind of owed work."""
    rooms, players, player_news = Rooms(runtime, cache), Players(runtime), PlayerNews(runtime)
    admission = Admission(runtime)
    budgets, profiles = Budgets(runtime.settings), Profiles(runtime, players)
    archive, standings = Archive(runtime, budgets, players, profiles), Standings(runtime, players)
    scores, suspects = Scores(runtime, budgets, players, archive), Suspects(runtime, players)
    ladders = Ladders(runtime, players, profiles, standings, admission)
    careers = Careers(runtime, players, standings, scores, suspects, ladders, admission)
    deleted_names = DeletedNames(runtime, budgets, rooms, players)
    blocks, inbox = Blocks(runtime, budgets, players), ChallengeInbox(runtime, players)
    friends = Friends(runtime, budgets, players, blocks, archive.games_of)
    tasks = TaskPool()
    party_records = PartyRecords(runtime, tasks)
    parties = Parties(runtime, budgets, party_records, players, profiles, blocks)
    endings = Endings(
        [
            deleted_names.remember,
            inbox.clear,
            archive.add,
            careers.count_game,
            friends.count_game,
            partial(count_in_party, runtime, party_records),
        ]
    )

    my_games = MyGames(runtime, budgets, rooms, players, endings)
    live_games = LiveGames(runtime, rooms, players, my_games, inbox)
    seating = Seating(
        runtime,
        budgets,
        rooms,
        players,
        profiles,
        my_games,
        live_games,
        blocks,
        friends,
        inbox,
        admission,
    )
    rematches = Rematches(runtime, rooms, my_games, seating, blocks, admission)
    takers = ChallengeTakers(runtime, players, blocks, admission)
    online_bots = OnlineBots(
        runtime, takers, players, profiles, admission, standings.is_provisional
    )
    challenges = Challenges(runtime, budgets, rooms, friends, takers, inbox, seating, live_games)
    director = Director(runtime, party_records, rooms, seating, blocks, admission)
    queue = QueueRecord(runtime)
    pairings = Pairings(queue, seating, player_news, standings.with_stakes, tasks)
    house = HouseOpponents(runtime, standings.last_was_barred)
    issuer = TicketIssuer(runtime, rooms, players, my_games, house, admission)
    subscribers, notifier = Subscribers(runtime, budgets, players, tasks), None
    if contact := runtime.settings.push_contact:
        from cubematch_server.notifications.web_push import WebPush  # It needs an extra.

        wording = Wording(language_files(files))
        notifier = Notifier(
            runtime, rooms, players, subscribers, friends, player_news, wording, WebPush(contact)
        )
        cache.show_every_room_to(subscribers.look_at)
        runtime.scheduler.register(SUBSCRIBER, notifier.run_due)
    deletion = Deletion(
        runtime,
        players,
        player_news,
        [
            queue.forget,
            challenges.forget,
            parties.forget,
            my_games.resign_all,
            deleted_names.forget,
            archive.forget,
            careers.forget,
            friends.forget,
            blocks.forget,
            subscribers.forget,
            admission.forget,
            profiles.forget,
        ],
    )

    outages = Outages(runtime)
    upkeep = Upkeep(runtime, budgets, cache, endings, outages, rematches.make_room)
    runtime.scheduler.register(ROOM, upkeep.run_due)
    runtime.scheduler.register(QUEUE, pairings.run_due)
    runtime.scheduler.register(PLAYER, deletion.run_due)
    runtime.scheduler.register(PARTY, director.run_due)
    runtime.scheduler.register(UPTIME, outages.run_due)
    return Services(
        settings=runtime.settings,
        limits=limits,
        budgets=budgets,
        clock=runtime.clock,
        fleet=runtime.fleet,
        alarms=runtime.alarms,
        tasks=tasks,
        rooms=rooms,
        endings=endings,
        players=players,
        player_news=player_news,
        my_games=my_games,
        live_games=live_games,
        profiles=profiles,
        devices=Devices(runtime, players, profiles, player_news),
        deleted_names=deleted_names,
        admission=admission,
        announcements=Announcements(runtime, admission),
        seating=seating,
        rematches=rematches,
        friends=friends,
        blocks=blocks,
        challenges=challenges,
        subscribers=subscribers,
        notifier=notifier,
        deletion=deletion,
        matchmaker=Matchmaker(
            runtime, queue, pairings, issuer, BlockFilter(blocks, runtime.clock), house, admission
        ),
        open_tables=OpenTables(runtime, rooms, blocks, queue.records, online_bots, admission),
        parties=parties,
        party_director=director,
        party_followers=Followers(runtime, party_records),
        archive=archive,
        ladders=ladders,
        standings=standings,
        scores=scores,
        careers=careers,
        suspects=suspects,
        takers=takers,
        bot_names=BotNames(players, profiles, [online_bots.ids, ladders.bots_shown]),
    )


class Node:
    def __init__(self, store: Store, config: NodeConfig) -> None:
        self._metrics_at = config.metrics_at
        self._runtime = Runtime(store, config.settings, ABILITIES)
        self._cache = Cache(self._runtime)
        self._services = wire(self._runtime, self._cache, Limits(config.settings), config.files)
        self._census = Census(self._runtime.leases, self._cache, self._services.player_news)
        Reporter(self._runtime, self._census, self._services).listen()
        self._addresses = Addresses(config.proxies)
        self._site = Site(config.files, self._is_ready)
        self._connections: set[OpenSocket] = set()
        self._draining = False
        self._runtime.when_cut_off(self._send_away)

    @asynccontextmanager
    async def serving(self, listener: socket.socket) -> AsyncIterator[None]:
        """Serve for as long as the block lasts, and then drain."""
        background = TaskPool()
        try:
            if self._metrics_at:
                self._expose_metrics(*self._metrics_at)
                background.keep(self._census.report)
                background.keep(self._services.parties.report)
                background.start(metrics.watch_loop())
            await self._runtime.start(background)
            background.keep(self._services.matchmaker.run)
            background.keep(self._services.open_tables.keep_fresh)
            background.keep(self._services.live_games.run)
            background.keep(self._services.party_followers.run)
            background.keep(self._services.party_director.pairer.run)
            background.keep(self._services.announcements.run)
            background.keep(self._services.archive.daily_count.keep_saved)
            server = await asyncio.get_running_loop().create_server(
                lambda: HttpConnection(
                    self._services, self._addresses, self._site.respond, self._connections
                ),
                sock=listener,
                backlog=_BACKLOG,
            )
            try:
                yield
            finally:
                self._draining = True
                server.close()
                await self._drain(background)
        finally:
            await background.stop()
            if self._services.notifier:
                await self._services.notifier.close()

    def _expose_metrics(self, host: str, port: int) -> None:
        loop = asyncio.get_running_loop()
        metrics.CONNECTIONS.set_function(lambda: len(self._connections))
        metrics.CONNECTIONS_LIMIT.set(self._runtime.settings.connections_per_node)
        metrics.ROOMS.set_function(lambda: len(self._cache))
        metrics.TASKS.set_function(lambda: len(asyncio.all_tasks(loop)))
        metrics.READY.set_function(self._is_ready)
        metrics.expose(host, port)

    def _send_away(self) -> None:
        for connection in list(self._connections):
            connection.close(CloseCode.TRY_AGAIN_LATER, "this node can't reach its store")

    def _is_ready(self) -> bool:
        return not self._draining and self._runtime.ready

    async def _drain(self, background: TaskPool) -> None:
        """Each wait is short, so that all is over in five seconds even if the store is silent."""
        for connection in list(self._connections):
            connection.read(False)
        self._cache.stop()
        await asyncio.gather(self._finish_requests(), self._runtime.scheduler.stop(grace=1))
        for connection in list(self._connections):
            connection.close(CloseCode.SERVICE_RESTART, "this node is restarting")
        await background.stop()
        with suppress(Unavailable, TimeoutError):
            await asyncio.wait_for(self._runtime.leases.give_up(), 0.5)
        await _wait_while(lambda: self._connections, seconds=0.5)
        for connection in list(self._connections):
            connection.abort()

    async def _finish_requests(self) -> None:
        tasks = self._services.tasks
        await _wait_while(lambda: tasks or any(one.busy for one in self._connections), seconds=1)
        await tasks.stop()


async def _wait_while(condition: Callable[[], object], seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while condition():
                await asyncio.sleep(0.01)
