"""A seat's view as text, with the characters numbered as the actions number them."""

from cubematch_protocol.view import View

_COLUMNS = "abcde"


def text_of(view: View, agents: tuple[str, str]) -> str:
    lines = [f"{agents[view.seat]}'s side after push {view.ply}", "     " + "   ".join(_COLUMNS)]
    for row in "12345":
        lines.append(f" {row} " + "".join(_cell(view, column + row) for column in _COLUMNS))
    if view.hand:
        lines.append("Hand: " + " ".join(f"{one}/{other}" for one, other in view.hand))
    if view.cards and view.score:
        mine, theirs = view.score[view.seat], view.score[1 - view.seat]
        lines.append(f"Cards: {view.cards[0]} {view.cards[1]}. Score: {mine} to {theirs}")
    if result := view.result:
        winner = "Nobody" if result.winner is None else agents[result.winner]
        lines.append(f"{winner} wins ({result.reason})")
    return "\n".join(line.rstrip() for line in lines)


def _cell(view: View, hole: str) -> str:
    face = (view.board or {}).get(hole, ".")
    return f"[{face:>2}]" if hole == view.last else f" {face:>2} "
