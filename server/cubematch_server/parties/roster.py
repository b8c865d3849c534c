"""Who is in a party. Pure: each step gives the next party, or the same one, or raises `Refused`."""

import math
from itertools import chain, count

from msgspec.structs import replace

from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.names import DELETED
from cubematch_server.parties.dealing import with_practice
from cubematch_server.parties.party import Member, Party, Phase
from cubematch_server.players import names
from cubematch_server.settings import Settings

MOST_HOUSE_BOTS = 4

_MOST_UNWELCOME = 500

_MOST_NAME_BYTES = 160
"""Every frame has every name, and a name of emoji can take 1,000 bytes."""


def joined(party: Party, now: int, *, member: Member, settings: Settings) -> Party:
    """Take a newcomer in, or a member back with the name and the picture that they have now."""
    member = _told_apart(party, _named(member, member.name))
    if (index := party.index_of(member.id)) is None:
        if member.id in party.unwelcome:
            raise Refused(Code.REMOVED)
        if party.locked and not party.over and member.id != party.host:
            raise Refused(Code.PARTY_LOCKED)
        return _added(party, member, now, settings)
    if party.over:
        return party
    known = party.members[index]
    name = known.name if known.named_by_host else member.name
    back = replace(known, name=name, bot=member.bot, picture=member.picture, away=False)
    if not known.away:
        return party.with_member(index, back)
    back = replace(back, rested=max(known.rested, now, party.paired + 1))
    return with_practice(party.with_member(index, back), index)


def with_bot(party: Party, now: int, *, bot: Member, settings: Settings) -> Party:
    if bot.id in party.unwelcome or party.index_of(bot.id) is not None:
        return party
    if sum(one.is_house_bot and not one.removed for one in party.members) >= MOST_HOUSE_BOTS:
        raise Refused(Code.PARTY_FULL, f"A party can have at most {MOST_HOUSE_BOTS} house bots.")
    name = _free_name(party, bot)
    return _added(party, replace(bot, name=name, generated_name=name), now, settings)


def left(party: Party, _now: int, *, player_id: str) -> Party:
    if (index := party.index_of(player_id)) is None or party.over:
        return party
    member = party.members[index]
    # A player whom the host has renamed stays listed, or they could come back under the old name.
    if party.phase is Phase.WAITING and not member.named_by_host:
        return _without(party, index)
    return party.with_member(index, replace(member, away=True))


def locked(party: Party, _now: int, *, locked: bool) -> Party:
    return party if party.locked == locked else replace(party, locked=locked)


def renamed(party: Party, now: int, *, player_id: str, name: str | None) -> Party:
    if (index := party.index_of(player_id)) is None:
        raise Refused(Code.BAD_MESSAGE, "`player` is not in this party.")
    member = replace(_named(party.members[index], name), named_by_host=True)
    after = party.with_member(index, member)
    return party if after is party else after.with_sync_due(now)


def removed(party: Party, now: int, *, player_id: str) -> Party:
    """The host can always join again."""
    if (index := party.index_of(player_id)) is None:
        return party
    if player_id != party.host:
        party = replace(party, unwelcome=(player_id, *party.unwelcome[: _MOST_UNWELCOME - 1]))
    return _erased(party, index, now, removed=True)


def forgotten(party: Party, now: int, *, player_id: str) -> Party:
    """Take out every trace of a player, but for the points of the games that they played."""
    if player_id in party.unwelcome:
        party = replace(party, unwelcome=tuple(one for one in party.unwelcome if one != player_id))
    if party.host == player_id:
        party = replace(party, host=None)
    if (index := party.index_of(player_id)) is None:
        return party
    known = party.members[index]
    took_part = known.opponents or known.byes or any(index in game.players for game in party.live)
    return _erased(party, index, now, removed=not took_part)


def _named(member: Member, name: str | None) -> Member:
    if name and len(encoded := name.encode()) > _MOST_NAME_BYTES:
        name = names.cleaned(encoded[:_MOST_NAME_BYTES].decode(errors="ignore"), math.inf)
    return replace(member, name=name or member.generated_name)


def _told_apart(party: Party, member: Member) -> Member:
    """The second Ola is "Ola 2". A generated name is left as it is, since clients translate it."""
    if member.name == member.generated_name:
        return member
    return replace(member, name=_free_name(party, member))


def _free_name(party: Party, member: Member) -> str:
    taken = {one.name.casefold() for one in party.members if one.id != member.id}
    numbered = chain([member.name], (f"{member.name} {number}" for number in count(2)))
    return next(name for name in numbered if name.casefold() not in taken)


def _added(party: Party, member: Member, now: int, settings: Settings) -> Party:
    if party.over:
        raise Refused(Code.WRONG_PHASE, "That party is over.")
    most = settings.players_per_party
    if party.size >= most or len(party.members) >= 2 * most:  # The removed keep their places.
        raise Refused(Code.PARTY_FULL, f"A party can have at most {most:g} players.")
    member = replace(member, rested=max(now, party.paired + 1))
    party = replace(party, members=(*party.members, member), moved=now)
    return with_practice(party, len(party.members) - 1)


def _erased(party: Party, index: int, now: int, *, removed: bool) -> Party:
    if party.phase is not Phase.PLAYING and not party.paired:
        return _without(party, index)
    member = replace(party.members[index], id=f"gone_{index}", name=DELETED, generated_name=DELETED)
    member = replace(member, picture=None, removed=removed, deleted=not removed)
    return party.with_member(index, member).with_sync_due(now)


def _without(party: Party, index: int) -> Party:
    return replace(party, members=(*party.members[:index], *party.members[index + 1 :]))
