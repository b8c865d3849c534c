"""What to say in a finished room: who is still there, and what became of each offer."""

from rich.text import Text

from cubematch_client import View
from cubematch_client._terminal.game.views import opponent_name
from cubematch_client._terminal.wording.text import Lines, bold, phrase


def is_mine(view: View) -> bool:
    """Whether this player's offer of a rematch is waiting for its answer."""
    return view.seat in (view.rematch or ()) and not view.next_room


def choices(view: View) -> Text:
    """The commands that would do something now."""
    ended = view.rematch_ended
    turned_down = ended and (ended.seat, ended.why) == (view.seat, "declined")
    if view.next_room:
        keys = ["go_on"]
    elif view.rematch:
        keys = ["withdraw"] if is_mine(view) else ["accept", "decline"]
    else:
        keys = [] if turned_down or view.players[1 - view.seat].deleted else ["rematch"]
    keys += ["save"] if view.replay_key else []
    if not keys:
        return phrase("after.only_quit")
    return phrase("after.choices", most=Text(", ").join(phrase(f"after.to.{key}") for key in keys))


def news(before: View | None, view: View) -> Lines:
    other, name = view.players[1 - view.seat], opponent_name(view)
    was = before.players[1 - view.seat] if before else None
    if other.deleted:
        if not (was and was.deleted):
            yield phrase("refused.no_opponent")
        return
    if other.online != (was is None or was.online):
        yield phrase("came_back" if other.online else "after.gone", name=name)
    if view.next_room:
        return
    if (ended := view.rematch_ended) and ended != (before and before.rematch_ended):
        whose = "yours" if ended.seat == view.seat else "theirs"
        yield phrase(f"after.{whose}.{ended.why}", "after.offer_ended", name=name)
    if view.rematch and view.rematch != (before and before.rematch):
        mine = "after.you_offered" if other.online else "after.you_offered_away"
        yield bold(phrase(mine if is_mine(view) else "after.they_offered", name=name))
