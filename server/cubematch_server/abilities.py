"""What this release understands, which every node announces in its lease."""

from typing import Any, get_args

from cubematch_protocol.fields import Level, Mode
from cubematch_server.admin.action_log import ACTION_LOG
from cubematch_server.friends.blocks import BLOCKS
from cubematch_server.friends.friend_list import FRIENDS
from cubematch_server.matchmaking.online_bots import ONLINE_BOTS
from cubematch_server.matchmaking.postings import TABLES
from cubematch_server.matchmaking.queue import QUEUE
from cubematch_server.moderation.admission import ADMISSION, BANS, CLOSED
from cubematch_server.moderation.announcements import ANNOUNCEMENT
from cubematch_server.notifications.push_key import PUSH_KEY
from cubematch_server.notifications.subscriber import SUBSCRIBER
from cubematch_server.parties.filed_games import PARTY_GAMES
from cubematch_server.parties.lists import LIVE_PARTIES, PARTY_LIST
from cubematch_server.parties.party import PARTIES, PARTY
from cubematch_server.players.devices import TRANSFER
from cubematch_server.players.news import MORE_NEWS
from cubematch_server.players.player import PLAYER
from cubematch_server.players.profiles import PROFILE
from cubematch_server.results.archived import GAME
from cubematch_server.results.daily_count import DAILY_COUNT
from cubematch_server.results.ladders import LADDER
from cubematch_server.results.scores import SCORE
from cubematch_server.results.standing import STANDING
from cubematch_server.results.suspects import SUSPECTS
from cubematch_server.rooms.outages import UPTIME
from cubematch_server.rooms.stored import ROOM
from cubematch_server.seating.challenge_inbox import INBOX
from cubematch_server.seating.challenges import CHALLENGE
from cubematch_server.seating.deleted_names import ABORTED
from cubematch_server.seating.seating import KEY
from cubematch_server.store.formats import Kind

KINDS: tuple[Kind[Any], ...] = (
    ROOM,
    PLAYER,
    PROFILE,
    FRIENDS,
    BLOCKS,
    INBOX,
    CHALLENGE,
    UPTIME,
    SUBSCRIBER,
    PUSH_KEY,
    BANS,
    CLOSED,
    ANNOUNCEMENT,
    ACTION_LOG,
    DAILY_COUNT,
    ABORTED,
    TRANSFER,
    KEY,
    QUEUE,
    TABLES,
    PARTY,
    PARTY_GAMES,
    PARTY_LIST,
    LIVE_PARTIES,
    GAME,
    LADDER,
    STANDING,
    SCORE,
    SUSPECTS,
    ONLINE_BOTS,
)

ABILITIES = frozenset(
    {
        ADMISSION,
        MORE_NEWS,
        PARTIES,
        *(ability for kind in KINDS for ability in kind.abilities()),
        *(f"mode/{mode}" for mode in get_args(Mode)),
        *(f"bot/{level}" for level in get_args(Level)),
    }
)


def newest_format(kind: str) -> int:
    """A kind that this release does not know counts as format 1, so a backup can carry it."""
    return next((one.newest for one in KINDS if one.name == kind), 1)
