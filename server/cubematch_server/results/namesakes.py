"""Keeping the names on a leaderboard apart. Pure.

Players are given in the order in which they earned their places, and the earliest keeps a name.
A generated name is never numbered, since clients translate one by its two words.
"""

from collections.abc import Iterable, Sequence
from random import Random

from cubematch_protocol.names import ADJECTIVES, ANIMALS
from cubematch_server.players.names import skeleton
from cubematch_server.players.player import Player


def new_generated_names(players: Sequence[Player]) -> dict[str, str]:
    """By id, for each player whose name an earlier one has. Every node picks the same names."""
    taken, seen, names = {one.generated_name for one in players}, set[str](), {}
    for player in players:
        if player.generated_name in seen:
            animal = player.generated_name.split()[-1]
            free = _free(taken, [animal]) or _free(taken, ANIMALS)
            names[player.id] = Random(player.id).choice(free)
            taken.add(names[player.id])
        seen.add(player.generated_name)
    return names


def may_show_chosen_names(players: Sequence[Player], public: Iterable[Player]) -> set[str]:
    """The ids of those among `public` whose chosen name could pass for nobody else's."""
    owners = {skeleton(one.generated_name): one.id for one in players}
    return {
        one.id
        for one in public
        if one.chosen_name
        and owners.setdefault(skeleton(one.chosen_name) or one.chosen_name, one.id) == one.id
    }


def _free(taken: set[str], animals: Iterable[str]) -> list[str]:
    every = (f"{adjective} {animal}" for animal in animals for adjective in ADJECTIVES)
    return [name for name in every if name not in taken]
