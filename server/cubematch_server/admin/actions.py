"""What the operator can change. Each action is logged, and is safe to repeat."""

from contextlib import suppress

from msgspec.structs import replace

from cubematch_protocol.errors import Code, Refused
from cubematch_server.admin.access import Access
from cubematch_server.matchmaking.queue_record import QueueRecord
from cubematch_server.moderation.announcements import Announcement
from cubematch_server.players import names
from cubematch_server.players.player import Player
from cubematch_server.players.visible import visible_characters
from cubematch_server.rooms import steps
from cubematch_server.rooms.parts import Cause
from cubematch_server.rooms.room import Origin, Room
from cubematch_server.runtime.batches import in_batches
from cubematch_server.seating.challenge_inbox import INBOX
from cubematch_server.settings import OperatorError, UsageError, ms
from cubematch_server.store.formats import Unreadable

MOST_BANS = 10_000
"""They are one record, which every node keeps a copy of."""

LONGEST_ANNOUNCEMENT = 500


async def ban(access: Access, *players: Player) -> None:
    services, now = access.services, access.runtime.clock.now()
    bans, banned = services.admission.bans, {one.id: now for one in players}
    left = await services.players.existing(bans.value)
    if expired := bans.value.keys() - left.keys():
        await services.admission.unban(*expired)
    if len(bans.value | banned) > MOST_BANS:
        raise OperatorError(f"At most {MOST_BANS:,} players can be banned. Unban or delete some.")
    async with access.logged("ban", *banned):
        await bans.change(lambda earlier: banned | earlier)
        for player in await access.players(*banned):
            await _clear_from_lobby(access, player)


async def unban(access: Access, *players: Player) -> None:
    ids = [one.id for one in players]
    async with access.logged("unban", *ids):
        await access.services.admission.unban(*ids)


async def delete(access: Access, *players: Player) -> None:
    async with access.logged("delete", *(one.id for one in players)):
        for player in players:
            await access.services.deletion.delete(player.id)


async def reset_rating(access: Access, *players: Player) -> None:
    async with access.logged("reset-rating", *(one.id for one in players)):
        for player in players:
            await access.services.my_games.with_endings_settled(player.id)
            await access.services.careers.reset_rating(player.id)


async def rename(access: Access, player: Player, typed: str) -> Player:
    """Unlike a player's own renaming, this reaches their parties and all their games."""
    if typed and not names.cleaned(typed, access.runtime.settings.name_length):
        raise OperatorError(
            f"{typed!r} can't be a name: it is blank, or is one of the server's own."
        )
    async with access.logged("rename", player.id):
        player = await access.services.players.rename(player.id, typed)
        await _show_name_in_rooms(access, player, in_parties=True)
        await access.services.parties.show_name(player)
    return player


async def approve_name(access: Access, bot: Player, name: str) -> None:
    """`name` is what the operator has read. The bot may have taken another since."""
    if not (bot.bot and bot.chosen_name):
        raise OperatorError(f"{bot.id} is not a declared bot with a name of its own.")
    if bot.chosen_name != name:
        raise OperatorError(f"That bot's name is {bot.chosen_name!r}, so nothing was approved.")
    async with access.logged("approve", bot.id):
        if not await access.services.bot_names.approve(bot.id, name):
            raise OperatorError("The bot has just changed its name, so nothing was approved.")


async def unapprove_name(access: Access, bot: Player) -> None:
    async with access.logged("unapprove", bot.id):
        await access.services.bot_names.withdraw(bot.id)
        await _show_name_in_rooms(access, bot, in_parties=False)


async def announce(access: Access, typed: str | None, minutes: int | None) -> Announcement:
    """None ends the announcement."""
    text = "".join(visible_characters(typed or ""))
    if typed is not None and not text:
        raise UsageError("That text is blank. To end an announcement, give --clear.")
    if len(text) > LONGEST_ANNOUNCEMENT:
        raise UsageError(
            f"An announcement can have {LONGEST_ANNOUNCEMENT} characters, and this has {len(text)}."
        )
    until = access.runtime.clock.now() + ms(60 * minutes) if text and minutes else None
    announcement = Announcement(text, until)
    async with access.logged("announce", text=text or None):
        await access.services.announcements.record.change(lambda _: announcement)
    return announcement


async def set_closed(access: Access, closed: bool) -> None:
    async with access.logged("close" if closed else "open"):
        await access.services.admission.closing.change(lambda _: closed)


async def _clear_from_lobby(access: Access, player: Player) -> None:
    """End a banned player's ticket, and each room in which they wait for a stranger."""
    services = access.services

    def ended(room: Room, seat: int, now: int) -> Room:
        if room.over or len(room.occupants) == 2 or room.origin is Origin.INVITED:
            return room
        aborted = steps.moved(room, room.game.abort(), now, access.runtime.settings)
        return replace(aborted, cause=Cause("banned", seat))

    await QueueRecord(access.runtime).forget(player)
    for room in (await services.my_games.read(player)).unfinished:
        await services.rooms.amend(room.code, player.id, ended)


async def _show_name_in_rooms(access: Access, player: Player, *, in_parties: bool) -> None:
    services = access.services
    profile, named_in = await services.profiles.get(player.id), services.seating.named_in

    def renamed(room: Room, _: int) -> Room:
        if room.challenged and room.challenged.id == player.id:
            return replace(room, challenged=named_in(room, room.challenged, player, profile))
        if (seat := room.seat_of(player.id)) is None:
            return room
        own = room.occupants[seat]
        if not room.fixture:
            return room.with_occupant(seat, named_in(room, own, player, profile))
        if in_parties and room.over:  # A party renames its live games itself.
            return room.with_occupant(seat, player.shown_in(own, show_chosen=True))
        return room

    async def show_in(code: str) -> None:
        try:
            with suppress(Unreadable):
                await services.rooms.step(code, renamed)
        except Refused as refusal:
            if refusal.code != Code.NO_SUCH_ROOM:
                raise

    challenges = await access.records(INBOX).get(player.id) or ()
    codes = await services.deleted_names.rooms_naming(player)
    await in_batches(show_in, codes.union(one.room.code for one in challenges))
