"""Everything that is stored about a player, to hand to them or to a parent.

An export has nothing that would let its reader act as the player, no other player's name, and no
sign of who has blocked or removed them. A test checks that every kind of record is in `SECTIONS`
or in `LEFT_OUT`.
"""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from cubematch_protocol.replay import Participant
from cubematch_server.admin.access import Access, as_datetime
from cubematch_server.admin.action_log import ACTION_LOG
from cubematch_server.admin.export_parties import parties_of
from cubematch_server.friends.blocks import BLOCKS
from cubematch_server.friends.friend_list import FRIENDS
from cubematch_server.matchmaking.online_bots import ONLINE_BOTS
from cubematch_server.matchmaking.postings import TABLES
from cubematch_server.matchmaking.queue import NAME, QUEUE, Queue
from cubematch_server.moderation.admission import BANS, CLOSED
from cubematch_server.moderation.announcements import ANNOUNCEMENT
from cubematch_server.notifications.push_key import PUSH_KEY
from cubematch_server.notifications.subscriber import SUBSCRIBER, Subscriber
from cubematch_server.parties.filed_games import PARTY_GAMES
from cubematch_server.parties.lists import LIVE_PARTIES, PARTY_LIST
from cubematch_server.parties.party import PARTY
from cubematch_server.players.devices import TRANSFER
from cubematch_server.players.player import PLAYER, Player
from cubematch_server.players.profiles import PROFILE
from cubematch_server.results.archive import saved_game
from cubematch_server.results.archived import GAME
from cubematch_server.results.daily_count import DAILY_COUNT
from cubematch_server.results.ladders import LADDER
from cubematch_server.results.scores import SCORE
from cubematch_server.results.standing import STANDING
from cubematch_server.results.suspects import SUSPECTS
from cubematch_server.rooms.outages import UPTIME
from cubematch_server.rooms.stored import ROOM
from cubematch_server.runtime.batches import in_batches
from cubematch_server.seating.challenge_inbox import INBOX
from cubematch_server.seating.challenges import CHALLENGE
from cubematch_server.seating.deleted_names import ABORTED
from cubematch_server.seating.seating import KEY
from cubematch_server.store.formats import Kind


class Section(NamedTuple):
    read: Callable[[Access, Player], Awaitable[object]]
    kinds: tuple[Kind[Any], ...]


async def export_player(access: Access, player: Player) -> dict[str, object]:
    async with access.logged("export", player.id):
        return {name: await section.read(access, player) for name, section in SECTIONS.items()}


async def _player(access: Access, player: Player) -> object:
    return {
        "id": player.id,
        "name": player.chosen_name,
        "generated_name": player.generated_name,
        "bot": player.bot,
        "last_seen": as_datetime(player.seen),
        "devices": len(player.tokens),
        "rating": player.skill.rating,
        "skill": {"mu": player.skill.mu, "sigma": player.skill.sigma},
        "rated_games": player.rated_games,
        "walked_away": [as_datetime(at) for at in player.aborts],
    }


async def _profile(access: Access, player: Player) -> object:
    profile = await access.services.profiles.get(player.id)
    return {
        "picture": profile.picture,
        "approved_name": profile.approved_name,
        "card_made": profile.card and as_datetime(profile.card.made),
        "visits": [{"device": one.label, "at": as_datetime(one.at)} for one in profile.visits],
    }


async def _friends(access: Access, player: Player) -> object:
    stored = await access.services.friends.lists.get(player.id)
    return {
        "friends": [
            {"id": one.id, "wins": one.wins[0], "losses": one.wins[1], "trusted": one.trusted}
            for one in stored.friends
        ],
        "removed": stored.removed,
        "blocked": await access.services.blocks.get(player.id),
        "challenges": [
            {"from": one.host, "room": one.room.code, "at": as_datetime(one.room.at)}
            for one in await access.records(INBOX).get(player.id) or ()
        ],
    }


async def _notifications(access: Access, player: Player) -> object:
    """A subscription's whole address and its keys are enough to send to the device."""
    stored = await access.records(SUBSCRIBER).get(player.id) or Subscriber()
    return {
        "devices": [
            {"service": urlsplit(one.endpoint).hostname, "language": one.language}
            for one in stored.subscriptions
        ],
        "latest": [{"about": one.kind, "room": one.room} for one in stored.latest],
    }


async def _lobby(access: Access, player: Player) -> object:
    queue = await access.records(QUEUE).get(NAME) or Queue()
    postings = await access.records(TABLES).get(NAME) or ()
    bots = await access.records(ONLINE_BOTS).get(NAME) or ()
    return {
        "takes_challenges": any(one.bot.id == player.id for one in bots),
        "tickets": [
            {"mode": one.mode, "turn_seconds": one.turn_seconds, "at": as_datetime(one.at)}
            for one in queue.tickets
            if one.player == player.id
        ],
        "open_tables": [one.table.room for one in postings if one.host == player.id],
    }


async def _ladders(access: Access, player: Player) -> object:
    rungs = {name: await access.records(LADDER).get(name) or {} for name in ("people", "bots")}
    services = access.services
    score, standing = (
        await services.scores.up_to_date(player.id),
        await services.standings.of(player),
    )
    return {
        "listed_with": {name: each[player.id] for name, each in rungs.items() if player.id in each},
        "wins": score.wins,
        "losses": score.losses,
        "draws": score.draws,
        "games_toward_a_place": standing.games,
        "rating_by_those": None if standing.ranked else standing.skill.rating,
        "ranked_since": as_datetime(standing.ranked_at) if standing.ranked_at else None,
        "latest_that_counted": [as_datetime(one.at) for one in standing.recent],
        "latest_judged_as": [mark.name.lower() for mark in standing.run],
        "suspicious_runs": [
            {"reason": run.reason, "wins": run.wins, "games": run.games, "at": as_datetime(run.at)}
            for run in await services.suspects.runs()
            if run.player == player.id
        ],
    }


async def _rooms(access: Access, player: Player) -> object:
    """Without the deal and the pushes, which hold the opponent's secrets until the game is over."""
    codes = sorted(await access.services.deleted_names.rooms_naming(player))
    return [
        {
            "room": room.code,
            "mode": room.game.mode,
            "phase": room.game.phase,
            "moved": as_datetime(room.moved),
            "seat": seat,
            "shown_as": room.occupants[seat].name,
            "picture": room.occupants[seat].picture,
            "opponent": next((one.id for one in room.occupants if one.id != player.id), None),
        }
        for room in await in_batches(access.services.rooms.read, codes)
        if room and (seat := room.seat_of(player.id)) is not None
    ]


async def _games(access: Access, player: Player) -> object:
    found = await in_batches(access.records(GAME).get, player.history)
    return [
        {
            "key": key,
            "seat": (seat := one.players.index(player.id)),
            "opponent": one.players[1 - seat],
            "rated": one.rated,
            "replay": saved_game(
                one.unpacked().game,
                one.ended,
                (Participant(bot=one.bots[0]), Participant(bot=one.bots[1])),
            ),
        }
        for key, one in zip(player.history, found, strict=True)
        if one and player.id in one.players
    ]


async def _operator(access: Access, player: Player) -> object:
    since = access.services.admission.bans.value.get(player.id)
    return {
        "banned_since": since and as_datetime(since),
        "actions": [
            {"command": one.command, "at": as_datetime(one.at)}
            for one in await access.log.read()
            if one.player == player.id
        ],
    }


SECTIONS = {
    "player": Section(_player, (PLAYER,)),
    "profile": Section(_profile, (PROFILE,)),
    "people": Section(_friends, (FRIENDS, BLOCKS, INBOX)),
    "notifications": Section(_notifications, (SUBSCRIBER,)),
    "lobby": Section(_lobby, (QUEUE, TABLES, ONLINE_BOTS)),
    "ladders": Section(_ladders, (LADDER, STANDING, SCORE, SUSPECTS)),
    "operator": Section(_operator, (BANS, ACTION_LOG)),
    "parties": Section(parties_of, (PARTY, PARTY_LIST, PARTY_GAMES)),
    "rooms": Section(_rooms, (ROOM, ABORTED)),
    "games": Section(_games, (GAME,)),
}

LEFT_OUT: dict[Kind[Any], str] = {
    TRANSFER: "For five minutes, a secret's hash that leads to the player",
    KEY: "A hash that leads to a room, which is listed",
    CHALLENGE: "A hash that leads to a room, which is listed",
    **dict.fromkeys(
        (ANNOUNCEMENT, CLOSED, DAILY_COUNT, LIVE_PARTIES, PUSH_KEY, UPTIME), "About no player"
    ),
}
