"""How a player has done: their wins and losses, and their rank or what it still takes."""

from collections.abc import Iterator

from rich.text import Text

from cubematch_client import Career
from cubematch_client._terminal.wording.text import phrase


def record(career: Career) -> Text:
    return phrase("career.record", wins=career.wins, losses=career.losses, draws=career.draws)


def rank(career: Career) -> Iterator[Text]:
    if career.rank is not None:
        yield phrase("career.rank", rank=career.rank)
    if career.rating_needed is not None:
        yield phrase("career.rating", rating=career.rating_needed)
    needs = {"career.games": career.games_needed, "career.opponents": career.opponents_needed}
    match [phrase(key, count=count) for key, count in needs.items() if count]:
        case [need]:
            yield phrase("career.needs", need=need)
        case [games, opponents]:
            yield phrase("career.needs", need=phrase("and", most=games, last=opponents))
