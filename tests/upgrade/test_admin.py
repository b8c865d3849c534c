"""The operator's commands beside a 0.1.0 node, which knows nothing of them."""

from tests.support.administrator import Operator, next_of
from tests.support.friends import beat, id_of, meet
from tests.support.wire import open_play


async def test_the_operator_is_told_what_an_old_node_cannot_do(old, new, connect):
    admin, pest = Operator.of(new), await connect(new)
    try:
        for words, gap in [
            (["ban", id_of(pest)], "can't enforce bans"),
            (["announce", "Hello"], "can't show announcements"),
            (["close"], "can't be closed"),
            (["stats"], "can't count"),
        ]:
            assert f"1 node of release 0.1.0 {gap}" in (await admin.run("admin", *words)).stderr
        assert (await next_of(pest, "notice"))["text"] == "Hello"
        assert await pest.refusal("queue") == "banned"
        assert (await (await connect(old, token=pest.token)).ask("create"))["type"] == "room"
    finally:
        await admin("announce", "--clear")
        assert (await admin("open"))["nodes"] == {"told": 1, "silent": 0, "too_old": 1}


async def test_an_old_node_reads_what_the_operator_has_changed(old, new, connect):
    admin, pest = Operator.of(new), await connect(old, name="Rude")
    await pest.ask("create", listed=True)
    await admin("ban", id_of(pest))
    assert (await pest.until(phase="over"))["result"]["reason"] == "aborted"

    await meet(pest, friend := await connect(old))
    await admin("rename", id_of(pest), "Polite")
    await admin("reset-rating", id_of(pest), "--yes")
    await friend.until(lambda view: view["players"][0]["name"] == "Polite")
    assert (await pest.ask("profile"))["player"]["name"] == "Polite"


async def test_a_player_on_an_old_node_is_found_exported_and_deleted(old, new, connect):
    admin, child, friend = Operator.of(new), await connect(old), await connect(old)
    await beat(child, friend)
    await child.ask("history")
    assert len((await admin("export", id_of(child)))["games"]) == 1
    await meet(child, friend)
    await open_play(child, friend)
    live = child.room
    assert [one["id"] for one in await admin("find", live)] == [id_of(child), id_of(friend)]

    await admin("delete", id_of(child), "--yes")
    assert await child.close_code() == 1000
    await friend.until(lambda _: friend.views[live]["phase"] == "over")
    assert friend.views[live]["result"]["winner"] == 1
