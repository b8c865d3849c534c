"""Ways of farming a ladder. Each plays its games for one account, the farmer's."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice

from bench.ladder_model import FINISHED, RESIGNED, RESIGNED_AT_ONCE, Ladder, Play
from cubematch_server.results.standing import FIRST_OPPONENTS, MOST_WITH_ONE

WINS = 100
"""How many times a farmer wins before giving up."""

Farm = Callable[[Ladder, str], None]


def throw_aways(ladder: Ladder, farmer: str, play: Play) -> None:
    for guest in ladder.guests(WINS):
        ladder.beat(farmer, guest, play)


def ring(ladder: Ladder, farmer: str, others: int) -> None:
    """All play each other to the end, and the farmer always wins."""
    accounts = ladder.guests(others)
    for _ in range(WINS // others):
        _round_robin(ladder, accounts)
        _feed(ladder, farmer, accounts, others)


def ring_with_throw_aways(ladder: Ladder, farmer: str, others: int) -> None:
    """Each account first plays just enough guests to be no newcomer."""
    accounts = ladder.guests(others)
    for account in accounts:
        for guest in ladder.guests(FIRST_OPPONENTS):
            ladder.beat(account, guest)
    _feed(ladder, farmer, accounts, WINS)


def smallest_club(ladder: Ladder, farmer: str) -> None:
    """The fewest accounts that give a place, and no more games than that takes."""
    accounts = ladder.guests(7)
    _round_robin(ladder, accounts)
    _feed(ladder, farmer, accounts, MOST_WITH_ONE * len(accounts))


def club_with_places(ladder: Ladder, farmer: str) -> None:
    """Eight accounts play each other until they all have places, and then lose to the farmer."""
    accounts = ladder.guests(8)
    while not all(map(ladder.has_place, accounts)):
        _round_robin(ladder, accounts)
    _feed(ladder, farmer, accounts, MOST_WITH_ONE * len(accounts))


def second_accounts_with_places(ladder: Ladder, farmer: str) -> None:
    """Three accounts earn places against strangers, winning half, and then lose to the farmer."""
    strangers = [one for one in ladder.players if ladder.has_place(one) and one != farmer]
    accounts = ladder.guests(3)
    for account in accounts:
        while not ladder.has_place(account):
            ladder.beat(*ladder.chance.sample([account, ladder.chance.choice(strangers)], 2))
    _feed(ladder, farmer, accounts, WINS)


def _round_robin(ladder: Ladder, accounts: Sequence[str]) -> None:
    for number, one in enumerate(accounts):
        for other in accounts[:number]:
            ladder.beat(*ladder.chance.sample([one, other], 2))


def _feed(ladder: Ladder, farmer: str, accounts: Sequence[str], wins: int) -> None:
    for account in islice(cycle(accounts), wins):
        ladder.beat(farmer, account)


FUTILE: dict[str, Farm] = {
    "Guests who resign at once": partial(throw_aways, play=RESIGNED_AT_ONCE),
    "Guests who resign after 12 pushes": partial(throw_aways, play=RESIGNED),
    "Guests who play to the end": partial(throw_aways, play=FINISHED),
    "One second account": partial(ring, others=1),
    "A ring of three more": partial(ring, others=3),
    "A ring of six more": partial(ring, others=6),
    "Six more, who each play five guests first": partial(ring_with_throw_aways, others=6),
}

COSTLY: dict[str, Farm] = {
    "Three more, with places earned against strangers": second_accounts_with_places,
    "Seven more, who play each other once": smallest_club,
    "Eight more, who play each other until they have places": club_with_places,
}
