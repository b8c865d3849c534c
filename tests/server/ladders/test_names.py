"""No two players on a leaderboard have one name."""

import asyncio

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from cubematch_protocol.names import could_be_generated
from cubematch_server.players.names import skeleton
from cubematch_server.players.player import Player
from cubematch_server.results import namesakes
from tests.support.ladder import leaderboard

GENERATED = st.sampled_from(["Brave Otter", "Quick Parrot", "Quick Otter"])
CHOSEN = st.sampled_from([None, "Ola", "OLA", "0la", "Brave Otter", "brave-otter", "🙂", "🙃"])


@given(st.lists(st.tuples(GENERATED, CHOSEN, st.booleans()), min_size=1, max_size=50))
def test_names_are_told_apart_and_the_senior_keeps_theirs(rows):
    players = [Player(str(n), row[0], (b"",), 0, row[1]) for n, row in enumerate(rows)]
    new = namesakes.new_generated_names(players)
    players = [replace(one, generated_name=new.get(one.id, one.generated_name)) for one in players]
    public = [one for one, row in zip(players, rows, strict=True) if row[2]]
    chosen = namesakes.may_show_chosen_names(players, public)

    shown = [one.known_as(show_chosen=one.id in chosen) for one in players]
    assert len({skeleton(name) or name for name in shown}) == len(players)
    assert len(new) == len(rows) - len({row[0] for row in rows})
    assert "0" not in new
    assert all(map(could_be_generated, new.values()))
    assert namesakes.new_generated_names(players) == {}


async def test_two_nodes_at_once_give_a_namesake_one_new_name_for_good(here, there, placed):
    senior = await placed(here, 1600, games=90, generated_name="Brave Otter")
    junior = await placed(there, 1700, games=20, generated_name="Brave Otter")

    boards = await asyncio.gather(leaderboard(senior, "name"), leaderboard(junior, "name"))

    name = (await junior.ask("profile"))["player"]["name"]
    assert boards == [[name, "Brave Otter"]] * 2
    assert name.endswith(" Otter") and name != "Brave Otter"
    await senior.ask("forget")
    assert await leaderboard(junior, "name") == [name]


async def test_with_public_names_no_rename_passes_for_another_player(public, connect, placed):
    senior = await placed(public, 1700, games=90, generated_name="Brave Otter")
    junior = await placed(public, 1600, games=20, generated_name="Quick Parrot")
    reader = await connect(public)

    for names, shown in (
        (("Ola", "Ola"), ["Ola", "Quick Parrot"]),
        (("Ola", "0LA!"), ["Ola", "Quick Parrot"]),
        (("Jan", "Ola"), ["Jan", "Ola"]),
        (("Quick Parrot", ""), ["Brave Otter", "Quick Parrot"]),
    ):
        *_, meanwhile = await asyncio.gather(
            senior.ask("rename", name=names[0]),
            junior.ask("rename", name=names[1]),
            leaderboard(reader, "name"),
        )
        assert len(set(map(skeleton, meanwhile))) == 2
        assert await leaderboard(reader, "name") == shown
