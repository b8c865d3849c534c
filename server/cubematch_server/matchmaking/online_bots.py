"""The lobby's list of the bots that take challenges. Nodes post it as they do open tables."""

from collections import defaultdict
from collections.abc import Awaitable, Callable

from msgspec import Struct

from cubematch_protocol.lobby import OnlineBot
from cubematch_server.matchmaking.postings import reposted
from cubematch_server.matchmaking.queue import NAME
from cubematch_server.matchmaking.shortlist import shortlist
from cubematch_server.moderation.admission import Admission
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.players.profiles import Profiles
from cubematch_server.runtime.batches import in_batches
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.seating.challenge_takers import ChallengeTakers, Taker
from cubematch_server.settings import ms
from cubematch_server.store.formats import Kind


class BotPosting(Struct, frozen=True, array_like=True, gc=False):
    bot: OnlineBot
    node: str
    at: int
    """When the bot came to that node."""


ONLINE_BOTS = Kind("online_bots", tuple[BotPosting, ...])


class OnlineBots:
    def __init__(
        self,
        runtime: Runtime,
        takers: ChallengeTakers,
        players: Players,
        profiles: Profiles,
        admission: Admission,
        is_provisional: Callable[[Player], Awaitable[bool]],
    ) -> None:
        keep_ms = ms(runtime.settings.idle_room_seconds)
        self._records = runtime.records(ONLINE_BOTS, keep_ms=lambda _: keep_ms)
        self._clock = runtime.clock
        self._leases = runtime.leases
        self._takers = takers
        self._players = players
        self._profiles = profiles
        self._admission = admission
        self._is_provisional = is_provisional
        self._posted = False

    async def post(self) -> None:
        """Bring this node's part up to date. It reads only as many bots as could be shown."""
        if not ((takers := self._own_shortlist()) or self._posted):
            return
        mine = list(filter(None, await in_batches(self._posting, takers)))
        nodes, self._posted = self._leases.live_nodes(), True
        await self._records.update(NAME, lambda listed: reposted(listed, mine, nodes), missing=())
        self._posted = bool(mine)

    async def shown(self) -> list[OnlineBot]:
        """The nodes' shortlists made into one, with each bot once and the best on top."""
        listed, nodes = await self._records.get(NAME) or (), self._leases.live_nodes()
        live = {
            one.bot.id: one
            for one in sorted(listed, key=lambda one: one.node)
            if not nodes.is_dead(one.node, one.at)
            and not self._admission.refusal(one.bot.id, strangers=True)
        }
        by_node = defaultdict(list)
        for one in live.values():
            by_node[one.node].append(one.bot)
        chosen = shortlist(by_node.values(), self._clock.now())
        return sorted(chosen, key=lambda bot: (bot.rating is None, -(bot.rating or 0), bot.id))

    async def ids(self) -> list[str]:
        """Of every bot that some node has posted."""
        return [one.bot.id for one in await self._records.get(NAME) or ()]

    def _own_shortlist(self) -> list[Taker]:
        """Addresses take places in turn, each with the bot that has been here longest first."""
        by_player: dict[str, Taker] = {}
        for taker in self._takers.here:
            by_player.setdefault(taker.player, taker)
        by_address = defaultdict(list)
        for taker in by_player.values():
            if not self._admission.is_banned(taker.player):
                by_address[taker.address].append(taker)
        return shortlist(by_address.values(), self._clock.now())

    async def _posting(self, taker: Taker) -> BotPosting | None:
        if (player := await self._players.find(taker.player)) is None:
            return None
        profile = await self._profiles.get(player.id)
        public = self._profiles.shows_name(player, profile)
        bot = OnlineBot(
            id=player.id,
            name=player.known_as(show_chosen=public),
            rating=player.skill.rating if player.rated_games else None,
            provisional=await self._is_provisional(player),
            picture=profile.picture,
            generated=player.has_generated_name(show_chosen=public),
        )
        return BotPosting(bot, self._leases.node, taker.since)
