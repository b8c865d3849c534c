"""What an ending does to a player's record."""

import pytest
from msgspec.structs import replace

from cubematch_server.players.player import Listed, Player
from cubematch_server.results.careers import counted
from cubematch_server.rooms.room import Origin
from cubematch_server.rooms.skill import Skill
from tests.support.records import ANN, BOB, room_in

RATED = {
    "origin": Origin.PAIRED,
    "occupants": (replace(ANN, skill=Skill()), replace(BOB, skill=Skill())),
}


def new(name):
    return Player(name, name, (b"token",), 0, rooms=(Listed("222222", 0),))


def test_a_game_counts_once():
    room = room_in("over", **RATED)
    player = counted(new("bob"), room)
    assert (player.history, player.rooms, player.skill.rating) == (("replay",), (), 1605)
    assert counted(player, room) is player


@pytest.mark.parametrize(("name", "ratings"), [("ann", [1395, 1305]), ("bob", [1605, 1695])])
def test_two_games_that_were_paired_at_one_rating_both_count(name, ratings):
    first = counted(new(name), room_in("over", replay_key="first", **RATED))
    second = counted(first, room_in("over", replay_key="second", **RATED))
    assert ([first.skill.rating, second.skill.rating], second.rated_games) == (ratings, 2)


def test_a_history_is_cut_to_its_cap_with_the_newest_first():
    player = replace(new("ann"), history=tuple(map(str, range(300))))
    assert counted(player, room_in("over"), keys_kept=300).history == (
        "replay",
        *player.history[:-1],
    )


def test_each_further_abort_within_the_hour_doubles_the_wait():
    player, waits = new("ann"), []
    for at in (1, 2, 2, 3, 4, 4_000_000):
        player = counted(player, room_in("over", pushes=1, moved=at, **RATED))
        waits.append(max(0, player.pairable_at - at))
    assert waits == [0, 15_000, 15_000, 30_000, 60_000, 0]


@pytest.mark.parametrize(("name", "origin"), [("bob", Origin.PAIRED), ("ann", Origin.INVITED)])
def test_only_the_quitter_of_a_paired_game_is_blamed(name, origin):
    player = counted(new(name), room_in("over", pushes=1, origin=origin))
    assert (player.aborts, player.history, player.rooms) == ((), (), ())
