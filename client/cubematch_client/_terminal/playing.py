"""`cubematch play`: get a room, and play there and in its rematches."""

from collections.abc import Sequence
from dataclasses import dataclass

from cubematch_client import Client, Code, Level, LiveGame, Mode, Phase, Refused, Room, Starter
from cubematch_client._terminal import challenges, parties, reactions
from cubematch_client._terminal.afterwards import afterwards
from cubematch_client._terminal.exits import Failed, Unclear
from cubematch_client._terminal.friends import find_bot, find_friend
from cubematch_client._terminal.games import unfinished_games
from cubematch_client._terminal.partying import play_party
from cubematch_client._terminal.queueing import quick_match
from cubematch_client._terminal.racing import meanwhile
from cubematch_client._terminal.signing_in import sign_in
from cubematch_client._terminal.sitting import Sitting, await_arrival
from cubematch_client._terminal.text import phrase, terms_of
from cubematch_client._terminal.visit import TOO_NEW, Visit
from cubematch_client._terminal.words import in_language
from cubematch_protocol.codes import PARTY_LENGTH


@dataclass(frozen=True, kw_only=True)
class Wishes:
    """What the command line asked for."""

    room: str | None
    new: bool
    bot: Level | None
    quick: bool
    with_bots: bool
    listed: bool
    mode: Mode
    starter: Starter | None
    turn_seconds: int | None
    turn_days: int | None
    friend: str | None
    challenge: str | None


async def play(visit: Visit, wishes: Wishes) -> None:
    code = _code(visit, wishes)
    client = await sign_in(visit)
    visit.screen.say("welcome", name=in_language(client.player.name))
    await visit.learn_theme()
    if code and len(code) == PARTY_LENGTH:
        await play_party(visit, client, code)
        return
    if wishes.quick:
        room = await quick_match(visit, client, wishes.mode, wishes.turn_seconds, wishes.with_bots)
    else:
        room = await _find_room(visit, client, wishes, code)
    await play_on(visit, client, room)


async def play_on(visit: Visit, client: Client, room: Room | None) -> None:
    if room and room.view.party:
        await play_party(visit, client, room.view.party)
        return
    while room:
        visit.room = room
        live = room.view.phase != Phase.OVER
        await await_arrival(room)
        async with meanwhile(reactions.show(visit, room)):
            if not await Sitting(visit, client, room).play():
                return
            if room.view.result and room.view.result.cause == Code.BANNED:
                raise Refused(Code.BANNED)
            room = await afterwards(visit, client, room, just_ended=live)


def _code(visit: Visit, wishes: Wishes) -> str | None:
    named = sum(name is not None for name in (wishes.bot, wishes.friend, wishes.challenge))
    if wishes.quick + wishes.listed + named > 1:
        raise Unclear(phrase("one_opponent"))
    if wishes.quick and wishes.starter:
        raise Unclear(phrase("quick_tosses"))
    if wishes.turn_days and (wishes.quick or wishes.listed or wishes.turn_seconds):
        raise Unclear(phrase("slow.alone"))
    if wishes.room is None:
        return None
    if wishes.new:
        raise Unclear(phrase("code_and_options"))
    return visit.read_code(wishes.room)


async def _find_room(visit: Visit, client: Client, wishes: Wishes, code: str | None) -> Room:
    screen, address, unfinished = visit.screen, visit.address, client.unfinished
    games = () if code or wishes.new else await unfinished_games(client)
    challenges.tell_of_theirs(visit, games)
    if code:
        await _check_invitation(visit, client, code)
        room = await client.join(code)
    elif unfinished and not wishes.new:
        room = await client.join(_slow_turn(games) or unfinished[0])
        screen.say("resuming")
    else:
        if not wishes.new:
            await parties.remind(visit, client)
        room = await _create(visit, client, wishes)
    if not code and (others := [other for other in unfinished if other != room.code]):
        screen.say(
            "also_unfinished",
            count=len(others),
            link=address.invite(others[0]),
            command=visit.hint("games"),
        )
    if room.view.challenged:
        await challenges.tell_of_mine(visit, client, room)
    elif room.view.phase == Phase.WAITING:
        link = address.invite(room.code)
        screen.show(None, phrase("invite", code=room.code, link=link), None)
        if code:
            screen.say("own_room", link=link)
        elif address.loopback:
            screen.say("invite_loopback")
        if wishes.listed or room.view.listed:
            screen.say("listed", name=in_language(room.view.players[0].name))
    return room


def _slow_turn(games: Sequence[LiveGame]) -> str | None:
    """The slow game in which your turn ends soonest, unless a faster timer is running."""
    if any(game.turn_seconds and game.deadline for game in games):
        return None
    due = [game for game in games if game.turn_days and game.turn == game.seat]
    return min(due, key=lambda game: game.deadline or 0).room if due else None


async def _create(visit: Visit, client: Client, wishes: Wishes) -> Room:
    opponent = None
    if wishes.friend is not None:
        opponent = await find_friend(visit, client, wishes.friend)
    elif wishes.challenge is not None:
        opponent = await find_bot(visit, client, wishes.challenge)
    room = await client.create(
        mode=wishes.mode,
        starter=wishes.starter,
        turn_seconds=wishes.turn_seconds,
        turn_days=wishes.turn_days,
        bot=wishes.bot,
        listed=wishes.listed,
        opponent=opponent.id if opponent else None,
    )
    if opponent and room.view.seat == 1:
        challenges.tell_of_crossing(visit, room.view)
    return room


async def _check_invitation(visit: Visit, client: Client, code: str) -> None:
    """Say what the game is, or why it has no seat. `join` alone can't tell the reasons apart."""
    try:
        invitation = await client.peek(code)
    except Refused as refused:
        if refused.code not in TOO_NEW:
            raise
        return
    if invitation.state in ("full", "over", "cancelled"):
        raise Failed(phrase(f"invitation.{invitation.state}"))
    if invitation.host and invitation.mode:
        kind = terms_of(invitation)
        visit.screen.say("invitation.open", name=in_language(invitation.host), terms=kind)
