"""A plain push's patches are made with no view, so this is what keeps their secrets."""

from collections import Counter
from itertools import pairwise, permutations
from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace

from cubematch_protocol.board import HOLES, MIRROR
from cubematch_protocol.bot import legal_moves
from cubematch_protocol.fields import Mode
from cubematch_protocol.patch import between
from cubematch_server.game.deal import deal
from cubematch_server.game.game import Game
from cubematch_server.game.view import view, watched
from cubematch_server.rooms import steps
from cubematch_server.rooms.changes import change_between, is_plain_push
from cubematch_server.rooms.parts import (
    Absence,
    Cause,
    DrawOffer,
    Fixture,
    Presence,
    RematchOffer,
    Slow,
)
from cubematch_server.rooms.room import Origin, Room
from cubematch_server.settings import Settings
from tests.support.playouts import for_seeds, playout
from tests.support.records import ANN, BOT, room_in

SETTINGS = Settings()


def check(before, room):
    """Hold a change to the reference views, for each seat and its watchers. Give its patches."""
    change = change_between(before, room)
    for seat, views in enumerate(zip(before.views(), room.views(), strict=True)):
        assert change.frame(room, seat).patch == between(*views)
        assert change.frame(room, seat, watching=True).patch == between(*map(watched, views))
    return change.patches


@pytest.mark.parametrize("turn_ms", [None, 120_000])
@pytest.mark.parametrize("mode", get_args(Mode))
@for_seeds(15)
def test_every_patch_is_the_difference_of_the_reference_views(mode, turn_ms, seed):
    chance, now = Random(seed), 0
    rooms = [room_in("playing", turn_ms=turn_ms, earlier_wins=(seed % 2, 0), on={"n": (0,)})]
    if seed % 3 == 0:  # A stranger is away, so that `claim_at` comes and goes.
        rooms = [replace(rooms[0], origin=Origin.PAIRED, absences=(None, Absence(0)))]
    for game in playout(seed, mode):
        now += chance.choice([0, 700])  # Two pushes in one millisecond have one deadline.
        rooms.append(steps.moved(rooms[-1], game, now, SETTINGS))
    for before, room in pairwise(rooms[1:]):
        check(before, room)


def test_the_same_holds_for_every_push_while_the_empty_hole_can_be_filled():
    """Players who build the line through the empty hole meet `fill`, which others seldom do."""

    def build_the_top_row(seen):
        row = [hole for hole in HOLES[:5] if hole in seen.board]
        wanted = Counter(seen.board[hole] for hole in row).most_common(1)[0][0]
        moves = [move for move in legal_moves(seen) if move.hole in seen.board]
        wrong = [m for m in moves if m.hole in row and seen.board[m.hole] != wanted == m.face]
        quiet = [m for m in moves if m.hole not in row and MIRROR[m.hole] not in row]
        return chance.choice((seen.seat == builder and wrong) or quiet)

    met, chance = Counter(), Random(1)
    for builder in (0, 1) * 3:  # noqa: B007
        game = Game("classic", chance.randrange(2)).deal(deal(chance))
        game = game.push(game.turn, 0, "a1", None)
        while game.phase == "playing" and game.ply < 60:
            before, seen = replace(room_in("playing"), game=game), view(game, game.turn)
            for move in legal_moves(seen) if seen.fill else [build_the_top_row(seen)]:
                room = replace(before, game=game.push(game.turn, game.ply, *move))
                for seat, patch in enumerate(
                    check(before, room) if is_plain_push(before, room) else ()
                ):
                    met[seat, "fill", bool(patch.get("fill"))] += "fill" in patch
                    met[seat, "board", "board" in patch] += 1
            game = game.push(game.turn, game.ply, *build_the_top_row(seen))

    assert len(+met) == 8, met


OTHER_VALUES = {
    "code": "333333",
    "replay_key": "another",
    "occupants": (ANN, BOT),
    "origin": 2,
    "turn_ms": 5000,
    "earlier_wins": (1, 0),
    "present": (Presence("n", (1,), 0),),
    "settled": True,
    "rematch": (0,),
    "next_room": "444444",
    "tossed": True,
    "absences": (Absence(0), None),
    "cause": Cause("idle"),
    "offer": RematchOffer(0),
    "rematch_ended": (0, "lapsed"),
    "next_keys": ("one", "other"),
    "slow": Slow(1),
    "challenged": ANN,
    "draw_offers": (DrawOffer(2, 1, False), None),
    "packed_rounds": (b"",),
    "fixture": Fixture("K7QM2XPD", 1000),
}


def test_a_push_that_changes_anything_else_takes_the_long_way():
    before, room = room_in("playing", pushes=2), room_in("playing", pushes=3)
    assert is_plain_push(before, replace(room, moved=1, seq=1, deadline=1))
    assert set(Room.__struct_fields__) - set(OTHER_VALUES) == {"game", "moved", "seq", "deadline"}
    for field, value in OTHER_VALUES.items():
        assert not is_plain_push(before, replace(room, **{field: value}))
    assert not is_plain_push(before, room_in("playing", pushes=4))


@pytest.mark.parametrize("phase", ["waiting", "playing", "calling", "between", "over"])
def test_the_same_holds_for_coming_and_going(phase):
    seatings = [{}, {"n": ()}, {"n": (0,)}, {"m": (0,)}, {"n": (0,), "m": (1,)}, {"n": (1,)}]
    for before, room in permutations([room_in(phase, on=on) for on in seatings], 2):
        if before.views() == room.views():
            assert change_between(before, room) is None
        else:
            check(before, room)


def test_a_commit_that_no_seat_can_see_is_no_change():
    assert change_between(room_in("over"), room_in("over", settled=True, on={"n": ()})) is None
