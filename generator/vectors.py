"""The test vectors. docs/reference/vectors.md describes their form."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, cycle, pairwise
from random import Random

from cubematch_protocol.bot import legal_moves
from cubematch_protocol.seal import seal_of

from . import plots
from .recording import Recording
from .schema import Json

_compact = partial(json.dumps, separators=(",", ":"), ensure_ascii=False)


def vectors() -> dict[str, str]:
    """The text of each file, by its path under vectors/."""
    games = {name: _first_that_works(name, record) for name, record in _GAMES.items()}
    return {
        "patches.json": _one_a_line(list(_patches(games))),
        "seals.json": _one_a_line(list(_seals(games["steal"].tapes[0].steps[-1]["view"]))),
        **{
            f"games/{name}.seat{seat}.json": _one_a_line(tape.steps)
            for name, game in games.items()
            for seat, tape in enumerate(game.tapes)
        },
    }


def _classic(plotter: plots.Plotter, chance: Random) -> Recording | None:
    game = Recording("classic", chance)
    return game if game.play_round(plotter) else None


def _points(chance: Random) -> Recording | None:
    game = Recording("points", chance)
    plotters = cycle((plots.match, plots.given_line, plots.steal))
    while game.play_round(next(plotters)):
        if game.room.over:
            return game
        game.sit_out_the_pause()
    return None


def _resigned(pushes: int, chance: Random) -> Recording:
    game = Recording("classic", chance, turn_seconds=30)
    for ply in range(pushes):
        game.push(chance.choice(legal_moves(game.room.views()[ply % 2])))
    game.resign(1)
    return game


_GAMES: dict[str, Callable[[Random], Recording | None]] = {
    "match": partial(_classic, plots.match),
    "steal": partial(_classic, plots.steal),
    "given-line": partial(_classic, plots.given_line),
    "both-sides": partial(_classic, plots.both_sides),
    "filled-hole": partial(_classic, plots.filled_hole),
    "draw": partial(_classic, plots.draw),
    "points": _points,
    "resign": partial(_resigned, 3),
    "aborted": partial(_resigned, 1),
}


def _first_that_works(name: str, record: Callable[[Random], Recording | None]) -> Recording:
    return next(filter(None, (record(Random(f"{name} {attempt}")) for attempt in count())))


def _patches(games: dict[str, Recording]) -> Iterator[Json]:
    """One patch of each shape that the games hold, and then the cases that they lack."""
    shapes = set()
    for name, game in games.items():
        for seat, tape in enumerate(game.tapes):
            seen = [step for step in tape.steps if "view" in step]
            for before, step in pairwise(seen):
                patch, after = step["receive"]["patch"], step["view"]
                shape = frozenset((field, value is None) for field, value in patch.items())
                if shape not in shapes:
                    shapes.add(shape)
                    title = f"{name}, seat {seat}, seq {step['receive']['seq']}"
                    yield {"name": title, "before": before["view"], "patch": patch, "after": after}

    view = next(step["view"] for step in games["match"].tapes[1].steps if "view" in step)
    players = [view["players"][0] | {"name": 'Żółw "🐢" <b>', "online": False}, view["players"][1]]
    for title, had, patch, has in (
        ("an empty patch", {}, {}, {}),
        ("null for a key that is absent", {}, {"hand": None}, {}),
        ("0 is a value", {"turn": 1}, {"turn": 0}, {"turn": 0}),
        ("an array is replaced whole", {}, {"players": players}, {"players": players}),
        ("an array gets shorter", {"fill": [3, 9]}, {"fill": [9]}, {"fill": [9]}),
        ("an unknown phase", {}, {"phase": "recess"}, {"phase": "recess"}),
        ("an unknown field comes", {}, {"sky": {"sun": 1, "fog": None}}, {"sky": {"sun": 1}}),
        ("an unknown field goes", {"sky": {"sun": 1}}, {"sky": None}, {}),
    ):
        yield {"name": title, "before": view | had, "patch": patch, "after": view | has}


def _seals(view: Json) -> Iterator[Json]:
    seal, result = view["seal"], view["result"]
    deal, swapped = json.loads(result["deal"]), result["cards"][::-1]
    spaced = json.dumps(deal, indent=1)
    extended = _compact(deal | {"note": "żółw 🐢"})
    other_deal = _compact(deal | {"cards": swapped})
    for title, given, changes, holds in (
        ("an honest result", seal, {}, True),
        ("a deal with spaces is hashed as it is", seal_of(spaced), {"deal": spaced}, True),
        ("an unknown field, hashed as UTF-8", seal_of(extended), {"deal": extended}, True),
        ("the same JSON in other bytes", seal, {"deal": spaced}, False),
        (
            "cards changed in the deal and the result",
            seal,
            {"deal": other_deal, "cards": swapped},
            False,
        ),
        ("cards changed in the result alone", seal, {"cards": swapped}, False),
        ("a seal whose last digit differs", f"{int(seal, 16) ^ 1:064x}", {}, False),
        ("a deal that is not JSON", seal_of("cards"), {"deal": "cards"}, False),
    ):
        yield {"name": title, "seal": given, "result": result | changes, "holds": holds}


def _one_a_line(items: list[Json]) -> str:
    return "[\n" + ",\n".join(map(_compact, items)) + "\n]\n"
