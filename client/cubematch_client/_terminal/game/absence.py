"""What to say while the opponent is away: that they are, and what the player can do about it."""

from rich.text import Text

from cubematch_client import Phase, View
from cubematch_client._terminal.game.views import is_away, opponent_name
from cubematch_client._terminal.wording.text import Lines, bold, phrase


def _seconds_until(moment: int, now: int) -> int:
    return max(0, round((moment - now) / 1000))


def outlook(view: View, now: int) -> Lines:
    """On an absent opponent's turn: what happens at zero, and when the game can be claimed."""
    their_push = view.phase in (Phase.OPENING, Phase.PLAYING) and view.turn != view.seat
    if view.turn_days or not (their_push and is_away(view) and view.deadline):
        return
    seconds = phrase("seconds", count=_seconds_until(view.deadline, now))
    yield phrase(f"absent.at_zero.{_prize(view)}", name=opponent_name(view), seconds=seconds)
    if view.claim_at and view.claim_at > now:
        yield wait(view.claim_at, now)


def wait(claim_at: int, now: int) -> Text:
    return phrase(
        "absent.soon", seconds=phrase("seconds", count=max(1, _seconds_until(claim_at, now)))
    )


def claimable(view: View) -> Text:
    return bold(phrase(f"absent.claim.{_prize(view)}", name=opponent_name(view)))


def _prize(view: View) -> str:
    return "abort" if view.ply < 2 and not view.party else "win"
