"""`cubematch watch`: one player's side, as their game goes on."""

from contextlib import aclosing

from cubematch_client import Phase, Result, View
from cubematch_client._seals import SealTracker
from cubematch_client._terminal import commentary, drawing, story
from cubematch_client._terminal.playing import play_on
from cubematch_client._terminal.seals import report_seal
from cubematch_client._terminal.text import face, known_as, phrase
from cubematch_client._terminal.visit import Visit


async def watch(visit: Visit, link: str) -> None:
    key = visit.read_link(link, "watch")
    client = await visit.connect()
    await visit.learn_theme()
    room = await client.watch(key)
    if not room.view.watching:
        visit.screen.say("watch.own")
        await play_on(visit, client, room)
        return
    screen, seals, before = visit.screen, SealTracker(), None
    names = [known_as(player) for player in room.view.players]
    screen.say("watch.begins", name=names[room.view.seat], other=names[1 - room.view.seat])
    async with aclosing(room.updates()) as updates:
        async for view in updates:
            finding = seals.see(view)
            if before is None or story.moved(before, view):
                screen.show(*_push(before, view, names))
                if view.result:
                    screen.show(*_reveal(view, view.result, names))
                    report_seal(visit, view, finding)
                else:
                    screen.show(*_turn(view, names))
            before = view
    if room.view.replay_key:
        screen.say("replay_link", link=visit.address.link("replay", room.view.replay_key))


def _push(before: View | None, view: View, names: commentary.Names) -> story.Lines:
    seat = story.pusher(before, view) if before else None
    if seat is None or view.last is None:
        return
    shown = (view.board or {}).get(view.last)
    if shown is None:
        yield phrase("told.opened", name=names[seat], hole=view.last)
    else:
        yield phrase("watch.pushed", name=names[seat], hole=view.last, face=face(shown))


def _turn(view: View, names: commentary.Names) -> story.Lines:
    yield from story.position(view)
    if view.score:
        yield commentary.score(names, view.score)
    if view.hand:
        yield drawing.hand(view.hand, "told.hand", name=names[view.seat])
    if view.turn is not None:
        key = "their_call" if view.phase == Phase.CALLING else "their_turn"
        yield phrase(key, name=names[view.turn])


def _reveal(view: View, result: Result, names: commentary.Names) -> story.Lines:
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
    if view.phase == Phase.OVER:
        yield commentary.verdict(names, result.reason, result.winner)
