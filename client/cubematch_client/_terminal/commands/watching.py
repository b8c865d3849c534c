"""`cubematch watch`: one player's side, as their game and its rematches go on."""

import sys
from contextlib import aclosing

from cubematch_client import Code, Phase, Reason, Refused, Result, Room, View
from cubematch_client._seals import SealTracker
from cubematch_client._terminal.commands.playing import play_on
from cubematch_client._terminal.exits import Failed
from cubematch_client._terminal.game import commentary, drawing, narration, views
from cubematch_client._terminal.game.loop import await_arrival
from cubematch_client._terminal.game.seals import report_seal
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.signing_in import sign_in
from cubematch_client._terminal.wording.text import Lines, face, known_as, phrase


async def watch(session: Session, link: str) -> None:
    key = session.read_link(link, "watch")
    client = await sign_in(session)
    await session.learn_theme()
    room = await client.watch(key)
    if not room.view.watching:
        session.screen.say("watch.own")
        await play_on(session, client, room)
        return
    try:
        await _follow(session, room)
        while next_room := await _rematch(session, room):
            await await_arrival(room := next_room)
            await _follow(session, room)
    except Refused as refused:
        if refused.code != Code.NO_SUCH_ROOM:
            raise
        raise Failed(phrase("watch.ended")) from None


async def _follow(session: Session, room: Room) -> None:
    screen, seals, before = session.screen, SealTracker(), None
    async with aclosing(room.updates()) as updates:
        async for view in updates:
            finding, names = seals.see(view), [known_as(player) for player in view.players]
            if len(names) == 2 and (before is None or len(before.players) < 2):
                screen.say("watch.begins", name=names[view.seat], other=names[1 - view.seat])
            if before is None or views.moved(before, view):
                screen.show(*_push(before, view, names))
                if view.result:
                    screen.show(*_reveal(view, view.result, names))
                    report_seal(session, view, finding)
                else:
                    screen.show(*_turn(view, names))
            else:
                screen.show(*_presence(before, view), *_draw_offer(before, view, names))
            before = view
    if room.view.replay_key:
        screen.say("replay_link", link=session.address.link("replay", room.view.replay_key))


async def _rematch(session: Session, room: Room) -> Room | None:
    """The players' next game. A script that reads the output ends with the game, as it expects."""
    if not sys.stdout.isatty():
        return None
    if not _is_settled(room.view):
        session.screen.show(None, phrase("watch.waiting"))
    if not (await room.until(_is_settled)).next_room:
        session.screen.say("watch.no_rematch")
        return None
    next_room = await room.watch_rematch()
    session.screen.show(None, phrase("watch.rematch" if next_room else "watch.rematch_unseen"))
    return next_room


def _is_settled(view: View) -> bool:
    """Whether there is a rematch, or nobody is left to make one."""
    people = [player for player in view.players if not views.is_house_bot(player)]
    gone = any(one.deleted for one in people) or not any(one.online for one in people)
    return bool(view.next_room) or gone or len(view.players) < 2


def _presence(before: View, view: View) -> Lines:
    for was, now in zip(before.players, view.players, strict=False):
        if was.online != now.online:
            yield phrase("came_back" if now.online else "went_offline", name=known_as(now))


def _draw_offer(before: View, view: View, names: commentary.Names) -> Lines:
    if (seat := view.draw_offer) != before.draw_offer:
        yield phrase("draw.ended") if seat is None else phrase("told.draw_offer", name=names[seat])


def _push(before: View | None, view: View, names: commentary.Names) -> Lines:
    seat = views.pusher(before, view) if before else None
    if seat is None or view.last is None:
        return
    shown = (view.board or {}).get(view.last)
    if shown is None:
        yield phrase("told.opened", name=names[seat], hole=view.last)
    else:
        yield phrase("watch.pushed", name=names[seat], hole=view.last, face=face(shown))


def _turn(view: View, names: commentary.Names) -> Lines:
    yield from narration.position(view)
    if view.score:
        yield commentary.score(names, view.score)
    if view.hand:
        yield drawing.hand(view.hand, "told.hand", name=names[view.seat])
    if view.turn is not None:
        key = "their_turn" if view.players[view.turn].online else "absent.their_turn"
        yield phrase("their_call" if view.phase == Phase.CALLING else key, name=names[view.turn])


def _reveal(view: View, result: Result, names: commentary.Names) -> Lines:
    for seat, side in ((view.seat, view.board), (1 - view.seat, result.other_side)):
        if side:
            line = result.line if result.caller == seat else None
            yield from (None, phrase("told.side", name=names[seat]))
            yield drawing.board(side, line=line or ())
    yield None
    if result.caller is not None and result.character is not None:
        yield commentary.call(names, result.caller, result.character)
    if result.cards:
        yield from commentary.cards(names, result.cards)
    if view.phase != Phase.OVER:
        yield commentary.round_verdict(names, result.reason, result.winner)
    if view.score:
        yield commentary.score(names, view.score)
    if result.reason == Reason.ABORTED and result.cause:
        yield commentary.abort(names, result.cause, result.by)
    elif view.phase == Phase.OVER:
        yield commentary.verdict(names, result.cause or result.reason, result.winner)
