"""What holds at every step of any game."""

import hashlib
import json

import msgspec
import pytest

from cubematch_protocol.board import HOLES, LINES
from cubematch_protocol.bot import Move, legal_moves
from cubematch_protocol.codec import encode
from cubematch_protocol.patch import between, merge, patched
from cubematch_protocol.seal import seal_holds
from cubematch_server.game.game import Game
from cubematch_server.game.view import view, views_so_far, watched
from tests.support.playouts import for_seeds, playout

both_modes = pytest.mark.parametrize("mode", ["classic", "points"])


def unturned(cube):
    return sorted(sorted(pair) for pair in cube)


def replay(deal, pushes):
    """Both sides and the loose cube at each ply, worked out without the project's own code."""

    def across(hole):
        return "edcba"[ord(hole[0]) - ord("a")] + hole[1]

    def position():
        host = {hole: cube[0][0] for hole, cube in cubes.items()}
        guest = {across(hole): cube[0][1] for hole, cube in cubes.items()}
        return host, guest, held and unturned(held)

    cubes, held = json.loads(deal)["cubes"], None
    yield position()
    for push in pushes:
        hole = across(push.hole) if push.seat else push.hole
        fallen = cubes.pop(hole, None)
        if held:
            ends, *hidden = sorted(held, key=lambda pair: push.face not in pair)
            cubes[hole] = [ends if ends[push.seat] == push.face else ends[::-1], *hidden]
        held = fallen
        yield position()


@for_seeds(40)
def test_cubes_are_conserved(seed):
    def all_cubes(position):
        loose = [position.hand()] if position.held else []
        return sorted(map(unturned, [*position.cubes_by_hole().values(), *loose]))

    sets = [all_cubes(game.rounds[-1].position) for game in playout(seed) if game.rounds]
    assert all(len(cubes) == 25 and cubes == sets[0] for cubes in sets)


@for_seeds(40)
def test_play_stops_exactly_when_a_line_shows(seed):
    for game in playout(seed):
        if game.turn is not None:
            boards = [view(game, seat).board for seat in (0, 1)]
            lined = [
                any(len({board.get(hole) for hole in line}) == 1 for line in LINES)
                for board in boards
            ]
            assert lined[game.turn] if game.phase == "calling" else not any(lined)


@for_seeds(6)
def test_a_view_offers_exactly_the_pushes_that_the_rules_allow(seed):
    every_move = [Move(hole, face) for hole in HOLES for face in (None, *range(15))]
    for game in playout(seed):
        for seat in 0, 1:
            allowed = [
                move for move in every_move if isinstance(game.push(seat, game.ply, *move), Game)
            ]
            assert sorted(legal_moves(view(game, seat))) == sorted(allowed)


@both_modes
@for_seeds(10)
def test_patches_rebuild_every_view(mode, seed):
    games = list(playout(seed, mode))
    seats = [[view(game, seat) for game in games] for seat in (0, 1)]
    # A step of five stands for a connection that is told of several changes at once.
    for views in *seats, list(map(watched, seats[0])), seats[1][::5]:
        typed, plain = views[0], json.loads(encode(views[0]))
        for after in views[1:]:
            patch = json.loads(encode(between(typed, after)))
            typed, plain = patched(typed, patch), merge(plain, patch)
            assert typed == after
            assert plain == json.loads(encode(after))
            assert b"null" not in encode(after)


@both_modes
@for_seeds(15)
def test_the_revealed_deal_has_the_seal_and_with_the_pushes_gives_every_position(mode, seed):
    live = []
    for game in playout(seed, mode):
        host, guest = view(game, 0), view(game, 1)
        if game.turn is not None:
            live.append((host, guest))
        elif live:
            result = host.result
            (seal,) = {seen.seal for views in live for seen in views}
            assert hashlib.sha256(result.deal.encode()).hexdigest() == seal
            assert seal_holds(seal, result)
            assert seal_holds(seal, guest.result)
            positions = list(replay(result.deal, result.pushes))
            assert positions[-1][:2] == (host.board, result.other_side)
            for (host, guest), (near, far, held) in zip(live, positions, strict=False):
                assert (host.board, guest.board) == (near, far)
                if host.phase == "playing":
                    assert unturned(host.hand or guest.hand) == held
            live = []


@both_modes
@for_seeds(3)
def test_a_bot_is_given_just_the_views_that_its_seat_had(mode, seed):
    had = []
    for game in playout(seed, mode):
        had = [*had, view(game, 1)] if game.turn is not None else []
        if had:
            assert views_so_far(game, 1) == had


@both_modes
@for_seeds(5)
def test_a_game_survives_being_stored(mode, seed):
    for game in playout(seed, mode):
        assert msgspec.msgpack.decode(msgspec.msgpack.encode(game), type=Game) == game
