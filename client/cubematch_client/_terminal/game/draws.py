"""A draw by agreement: the commands, and what to say of an offer."""

from cubematch_client import Phase, Room, View
from cubematch_client._terminal.exits import Unclear
from cubematch_client._terminal.game import views
from cubematch_client._terminal.wording.text import Lines, bold, phrase

FIRST_PLY = 2
"""Before it, resigning calls the game off, so there is nothing to agree."""


def is_theirs(view: View) -> bool:
    """Whether the opponent's offer is waiting for its answer."""
    return view.draw_offer == 1 - view.seat


async def offer_or_accept(room: Room, shown: View) -> None:
    """Go by the view on the screen, so that a late answer never becomes an offer."""
    if is_theirs(shown):
        await room.accept_draw()
    elif shown.draw_offer is not None:
        raise Unclear(phrase("draw.mine", name=views.opponent_name(shown)))
    elif shown.phase == Phase.WAITING or shown.ply < FIRST_PLY:
        raise Unclear(phrase("party.draw_too_early" if shown.party else "draw.too_early"))
    elif (pushes := (shown.next_draw_ply or 0) - shown.ply) > 0:
        raise Unclear(phrase("draw.again", count=pushes))
    else:
        await room.offer_draw()


async def decline(room: Room, shown: View) -> None:
    if shown.draw_offer is None:
        raise Unclear(phrase("draw.none"))
    await room.decline("draw")


def standing(view: View) -> Lines:
    if view.draw_offer is not None:
        key = "draw.theirs" if is_theirs(view) else "draw.mine"
        yield bold(phrase(key, name=views.opponent_name(view)))


def ending(before: View, view: View) -> Lines:
    """An offer that came to nothing. A house bot answers at once, so its refusal shows no offer."""
    if view.result or view.draw_offer is not None:
        return
    if before.draw_offer is not None:
        yield phrase("draw.ended")
    elif (view.next_draw_ply or 0) > (before.next_draw_ply or 0):
        yield phrase("draw.plays_on", name=views.opponent_name(view))
