"""`cubematch play`: get a room, and play there and in its rematches."""

from collections.abc import Sequence
from dataclasses import dataclass

from cubematch_client import Client, Code, Level, LiveGame, Mode, Phase, Refused, Room, Starter
from cubematch_client._terminal.commands import challenges, parties
from cubematch_client._terminal.commands.friends import find_bot, find_friend
from cubematch_client._terminal.commands.games import unfinished_games
from cubematch_client._terminal.commands.queueing import quick_match
from cubematch_client._terminal.exits import Failed, Unclear
from cubematch_client._terminal.game import reactions
from cubematch_client._terminal.game.after_game import after_game
from cubematch_client._terminal.game.loop import GameLoop, await_arrival
from cubematch_client._terminal.party.loop import play_party
from cubematch_client._terminal.racing import meanwhile
from cubematch_client._terminal.session import TOO_NEW, Session
from cubematch_client._terminal.signing_in import sign_in
from cubematch_client._terminal.wording.text import phrase, terms_of
from cubematch_client._terminal.wording.words import in_language
from cubematch_protocol.codes import PARTY_LENGTH


@dataclass(frozen=True, kw_only=True)
class Options:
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


async def play(session: Session, options: Options) -> None:
    code = _code(session, options)
    client = await sign_in(session)
    session.screen.say("welcome", name=in_language(client.player.name))
    await session.learn_theme()
    if code and len(code) == PARTY_LENGTH:
        await _play_party(session, client, code)
        return
    if options.quick:
        room = await quick_match(
            session, client, options.mode, options.turn_seconds, options.with_bots
        )
    else:
        room = await _find_room(session, client, options, code)
    await play_on(session, client, room)


async def play_on(session: Session, client: Client, room: Room | None) -> None:
    if room and room.view.party:
        await _play_party(session, client, room.view.party)
        return
    while room:
        session.room = room
        live = room.view.phase != Phase.OVER
        await await_arrival(room)
        async with meanwhile(reactions.show(session, room)):
            if not await GameLoop(session, client, room).play():
                return
            if room.view.result and room.view.result.cause == Code.BANNED:
                raise Refused(Code.BANNED)
            async with meanwhile(challenges.tell_as_they_come(session, client)):
                room = await after_game(session, client, room, just_ended=live)


async def _play_party(session: Session, client: Client, code: str) -> None:
    await play_party(session, client, code)
    challenges.tell_of_theirs(session, await unfinished_games(client))


def _code(session: Session, options: Options) -> str | None:
    named = sum(name is not None for name in (options.bot, options.friend, options.challenge))
    if options.quick + options.listed + named > 1:
        raise Unclear(phrase("one_opponent"))
    if options.quick and options.starter:
        raise Unclear(phrase("quick_tosses"))
    if options.turn_days and (options.quick or options.listed or options.turn_seconds):
        raise Unclear(phrase("slow.alone"))
    if options.room is None:
        return None
    if options.new:
        raise Unclear(phrase("code_and_options"))
    return session.read_code(options.room)


async def _find_room(session: Session, client: Client, options: Options, code: str | None) -> Room:
    screen, address, unfinished = session.screen, session.address, client.unfinished
    games = () if code or options.new else await unfinished_games(client)
    challenges.tell_of_theirs(session, games)
    if code:
        await _check_invitation(session, client, code)
        room = await client.join(code)
    elif unfinished and not options.new:
        room = await client.join(_slow_turn(games) or unfinished[0])
        screen.say("resuming")
    else:
        if not options.new:
            await parties.remind(session, client)
        room = await _create(session, client, options)
    if not code and (others := [other for other in unfinished if other != room.code]):
        screen.say(
            "also_unfinished",
            count=len(others),
            link=address.invite(others[0]),
            command=session.with_server("games"),
        )
    if room.view.challenged:
        await challenges.tell_of_mine(session, client, room)
    elif room.view.phase == Phase.WAITING:
        link = address.invite(room.code)
        screen.show(None, phrase("invite", code=room.code, link=link), None)
        if code:
            screen.say("own_room", link=link)
        elif address.loopback:
            screen.say("invite_loopback")
        if options.listed or room.view.listed:
            screen.say("listed", name=in_language(room.view.players[0].name))
    return room


def _slow_turn(games: Sequence[LiveGame]) -> str | None:
    """The slow game in which your turn ends soonest, unless a faster timer is running."""
    if any(game.turn_seconds and game.deadline for game in games):
        return None
    due = [game for game in games if game.turn_days and game.turn == game.seat]
    return min(due, key=lambda game: game.deadline or 0).room if due else None


async def _create(session: Session, client: Client, options: Options) -> Room:
    opponent = None
    if options.friend is not None:
        opponent = await find_friend(session, client, options.friend)
    elif options.challenge is not None:
        opponent = await find_bot(session, client, options.challenge)
    room = await client.create(
        mode=options.mode,
        starter=options.starter,
        turn_seconds=options.turn_seconds,
        turn_days=options.turn_days,
        bot=options.bot,
        listed=options.listed,
        opponent=opponent.id if opponent else None,
    )
    if opponent and room.view.seat == 1:
        challenges.tell_of_crossing(session, room.view)
    return room


async def _check_invitation(session: Session, client: Client, code: str) -> None:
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
        session.screen.say("invitation.open", name=in_language(invitation.host), terms=kind)
