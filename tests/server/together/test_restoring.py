"""One backup that holds every feature, restored into the other kind of store and played on."""

import asyncio

import pytest

from tests.support.administrator import Operator, next_of
from tests.support.friends import beat, challenge, friends_of, games_of, id_of
from tests.support.ladder import career_of
from tests.support.parties import gather, play_round, points, tables, until_party
from tests.support.processes import Redis
from tests.support.wire import concede, open_play


@pytest.fixture
def servers(make_node, own, tmp_path):
    """A node that has not been started on each kind of store."""
    nodes = make_node(tmp_path / "a", own(Redis).url), make_node(tmp_path / "b", None)
    yield nodes
    for node in nodes:
        if node.process:
            node.end()
        node.assert_no_bugs()


@pytest.mark.parametrize("step", [1, -1], ids=["from Redis", "to Redis"])
async def test_everything_goes_on_from_a_backup(
    servers, connect, paired, pushes, tmp_path, monkeypatch, step
):
    old, new = servers[::step]
    monkeypatch.setenv("PATH", "")  # With no redis-server, an import makes an in-process store.
    admin = Operator.of(await asyncio.to_thread(old.start))
    names = "Ola", "Jan", "Zosia", "Kuba", "Pest"
    ola, jan, zosia, kuba, pest = wires = [await connect(old, name=name) for name in names]
    await concede(*await paired(old, [zosia, pest]))
    await beat(ola, jan)
    await ola.ask("rematch", room=(finished := ola.room))
    await jan.ask("join", room=(slow := await challenge(ola, jan, turn_days=3, starter="host")))
    await open_play(ola, jan)
    waiting, phone = await challenge(ola, jan), await pushes.subscribe(jan)
    await kuba.ask("block", player=id_of(pest))
    await zosia.ask("start_party", party=(party := await gather(zosia, [zosia, kuba], rounds=3)))
    await play_round([zosia, kuba])
    [seats] = await tables([zosia, kuba])
    await open_play(*seats)
    await admin("ban", id_of(pest))
    await admin("announce", "Moving house")
    careers = [await career_of(wire) for wire in wires]
    profiles = [(await wire.ask("profile"))["player"] for wire in wires]
    deadline, push_key = ola.views[slow]["deadline"], jan.frames[0]["push_key"]

    await asyncio.to_thread(old.end)
    await admin.run("export", backup := tmp_path / "backup.jsonl")
    await Operator.of(new).run("import", backup)
    await asyncio.to_thread(new.start)

    ola, jan, zosia, kuba, pest = wires = [await connect(new, token=one.token) for one in wires]
    assert (await next_of(ola, "notice"))["text"] == "Moving house"
    assert [wire.player for wire in wires] == profiles
    assert [await career_of(wire) for wire in wires] == careers
    assert await pest.refusal("queue") == "banned"
    assert await pest.refusal("join", room=(await kuba.ask("create"))["room"]) == "room_full"
    await kuba.ask("resign", room=kuba.room)
    assert await friends_of(jan) == {id_of(ola): [0, 1]}
    assert [game["room"] for game in await games_of(jan)] == [waiting, slow]

    view = (await ola.ask("join", room=slow))["view"]
    assert view["deadline"] >= deadline
    await ola.push("d4", view["hand"][0][0])
    while (post := await phone.next()).message["kind"] != "move":
        pass
    assert (post.message["room"], post.signer) == (slow, push_key)

    assert (await jan.ask("join", room=waiting))["view"]["phase"] == "opening"
    assert (await jan.ask("join", room=finished))["view"]["rematch"] == [0]
    await jan.ask("rematch", room=finished)
    assert (await jan.ask("join", room=jan.view["next_room"]))["view"]["series"] == [1, 0]

    for wire in (zosia, kuba):
        await wire.ask("join_party", party=party)
        await wire.until(ply=2, party=party)
    await zosia.ask("resign", room=zosia.room)
    await kuba.until(phase="over")
    await play_round([zosia, kuba])
    assert points(await until_party(kuba, phase="over"), [zosia, kuba]) == [4, 2]
