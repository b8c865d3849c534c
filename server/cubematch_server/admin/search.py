"""Finding players: by an id, a room, a party, a link, or a part of a name."""

import heapq
import re
import unicodedata
from datetime import datetime
from typing import NamedTuple
from urllib.parse import unquote

from msgspec import Struct

from cubematch_protocol import codes
from cubematch_server.admin.access import Access, as_datetime
from cubematch_server.parties.party import PARTY
from cubematch_server.players.names import skeleton
from cubematch_server.players.player import Player
from cubematch_server.results.archived import GAME
from cubematch_server.rooms.codes import code_in
from cubematch_server.store.pages import OnProgress, each_record

_ID = re.compile(r"\W*(p_[\w-]{12})\W*", re.ASCII)
_KEY = re.compile(rf"[{codes.ALPHABET}]{{{codes.LENGTH},{codes.PARTY_LENGTH}}}[\w-]{{16}}", re.A)
_LINK = re.compile(r"(?:\S+/|\S+\.html|)#(?:\w+=)?([\w%-]+)\S*")
"""With whatever an e-mail has put around it, such as brackets or a full stop."""

_MARKS = re.compile("[\u0300-\u036f]")
_STROKES = str.maketrans("łøđ", "lod")


class PlayerLine(Struct, frozen=True):
    id: str
    name: str | None
    """The one that they chose."""
    generated_name: str
    bot: bool
    rating: int | None
    banned: bool
    last_seen: datetime


class Found(NamedTuple):
    players: list[PlayerLine]
    total: int


def player_line(access: Access, player: Player) -> PlayerLine:
    return PlayerLine(
        player.id,
        player.chosen_name,
        player.generated_name,
        player.bot,
        player.skill.rating if player.rated_games else None,
        access.services.admission.is_banned(player.id),
        as_datetime(player.seen),
    )


async def find(access: Access, query: str, limit: int, on_progress: OnProgress) -> Found:
    """Only a name needs a search. A word such as DANNY2 is tried as a code first."""
    link = _LINK.fullmatch(query)
    word = unquote(link[1]) if link else query
    if quoted := _ID.fullmatch(word):
        ids = [quoted[1]]
    else:
        ids = await _in_game(access, word) or await _in_party(access, word)
    if not (ids or link or _KEY.fullmatch(word)):
        return await _by_name(access, query, limit, on_progress)
    left = await access.services.players.existing(ids)
    lines = [player_line(access, left[one]) for one in dict.fromkeys(ids) if one in left]
    return Found(lines[:limit], len(lines))


async def banned(access: Access) -> list[PlayerLine]:
    bans = access.services.admission.bans.value
    left = await access.services.players.existing(bans)
    return [
        player_line(access, left[one]) for one in sorted(left, key=bans.__getitem__, reverse=True)
    ]


async def _in_game(access: Access, word: str) -> list[str]:
    """By seat: in the room of a code or a watch key, or in the game of a replay key."""
    rooms = access.services.rooms
    if not _KEY.fullmatch(word):
        room = await rooms.read(codes.tidy(word))
    elif game := await access.records(GAME).get(word):
        return [one for one in game.players if one]
    elif room := await rooms.read(code_in(word)):
        # The code may since have gone to another room.
        room = room if word in (room.replay_key, *(one.watch_key for one in room.people)) else None
    return [one.id for one in room.people] if room else []


async def _in_party(access: Access, word: str) -> list[str]:
    """The host and then the players, of the party of a code or a results' key."""
    is_key = _KEY.fullmatch(word)
    code = word[: codes.PARTY_LENGTH] if is_key else codes.tidy(word)
    party = await access.records(PARTY).get(code)
    if party is None or (is_key and word != party.results_key):
        return []
    return [one for one in (party.host, *(member.id for member in party.members)) if one]


async def _by_name(access: Access, query: str, limit: int, on_progress: OnProgress) -> Found:
    """Whole names come before parts of names, and then whoever was here last."""
    wanted, outline, matched = _folded(query), skeleton(query), set[str]()
    best: list[tuple[bool, int, str, Player]] = []

    def consider(player_id: str, player: Player) -> None:
        chosen = player.chosen_name or ""
        own = player.generated_name.lower(), _folded(chosen)
        alike = wanted in own[0] or wanted in own[1] or _disguises(chosen, outline)
        if alike and not (player.deleted or player_id in matched):
            matched.add(player_id)
            keep = heapq.heappush if len(best) < limit else heapq.heappushpop
            keep(best, (wanted in own, player.seen, player_id, player))

    await each_record(access.runtime.store, access.services.players.records, consider, on_progress)
    return Found([player_line(access, one[-1]) for one in sorted(best, reverse=True)], len(matched))


def _disguises(name: str, outline: str) -> bool:
    """Whether a name spells a skeleton with the help of letters from another script."""
    return bool(outline) and not name.isascii() and outline in skeleton(name)


def _folded(name: str) -> str:
    """Without case or accents, since a parent's e-mail may have neither."""
    if name.isascii():
        return name.lower()
    return _MARKS.sub("", unicodedata.normalize("NFKD", name).casefold()).translate(_STROKES)
