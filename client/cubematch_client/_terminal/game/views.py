"""What a view says about the two players, and what has changed since another view."""

from cubematch_client import Opponent, Participant, Seated, View
from cubematch_client._terminal.wording.text import known_as


def opponent(view: View) -> Seated | None:
    return view.players[1 - view.seat] if len(view.players) == 2 else None


def opponent_name(view: View) -> str:
    other = opponent(view)
    return known_as(other) if other else ""


def is_away(view: View) -> bool:
    """Whether the opponent is a person, or someone's program, with no connection to the room."""
    other = opponent(view)
    return other is not None and not other.online and not is_house_bot(other)


def is_house_bot(player: Seated | Opponent | Participant | None) -> bool:
    """A house bot answers at once, where any other program may take as long as a person."""
    return player is not None and player.bot not in (None, "remote")


def counts_in_party(view: View) -> bool:
    """A party times all its games, but for those against a bot that only pass the time."""
    return view.party is not None and view.turn_seconds is not None


def moved(before: View, view: View) -> bool:
    """Whether the game itself has changed, and not just who is online, or a timer."""
    return (before.ply, before.phase, before.board) != (view.ply, view.phase, view.board)


def pusher(before: View, view: View) -> int | None:
    """The seat whose push led from one view to the next, if exactly one did."""
    return before.turn if view.ply == before.ply + 1 else None
