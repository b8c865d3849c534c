"""`admin export` and `admin delete`: both reach all that is held on a player."""

import json
from base64 import b64encode
from types import SimpleNamespace

import pytest

from cubematch_server.abilities import KINDS
from cubematch_server.admin.export import LEFT_OUT, SECTIONS
from cubematch_server.players.players import hashed
from cubematch_server.store import keys
from tests.support.friends import beat, challenge, friends_of, id_of, meet
from tests.support.ladder import give_place
from tests.support.parties import next_game, until_party
from tests.support.processes import eventually
from tests.support.wire import concede, open_play

EXPORTED = [kind for section in SECTIONS.values() for kind in section.kinds]


def test_every_kind_of_record_is_exported_or_has_a_reason_not_to_be():
    assert sorted(one.name for one in (*EXPORTED, *LEFT_OUT)) == sorted(one.name for one in KINDS)


def kinds_holding(stored, text):
    records = [key for key in stored.keys() if key.count(b":") > 2]  # noqa: SIM118
    return {
        keys.kind_and_name(key)[0]
        for key, value in zip(records, stored.mget(records), strict=True)
        if text.encode() in key + (value or b"")
    }


@pytest.fixture
async def life(admin, here, there, connect, their_redis):
    """A child who has used every feature, and is in the middle of a game."""
    child = await connect(here, name="Zosia Nowak", device="Tablet")
    friend, pest, blocker = [await connect(there, name="Bartek") for _ in range(3)]
    await beat(child, friend)
    await child.ask("history")
    give_place(their_redis, id_of(child), 1400)
    await child.ask("set_picture", picture=3)
    card, transfer = [(await child.ask(request))["code"] for request in ("card", "transfer")]
    await child.ask("block", player=id_of(pest))
    await blocker.ask("block", player=id_of(child))

    party = (await friend.ask("create_party", format="rounds", rounds=1))["party"]
    for wire in (child, friend):
        await wire.ask("join_party", party=party)
    await friend.ask("start_party", party=party)
    for wire in (child, friend):
        await next_game(wire)
    await concede(friend, child)
    await until_party(child, phase="over")

    await admin("ban", id_of(child))
    challenged = await challenge(friend, child)
    await meet(child, friend)
    await open_play(child, friend)
    watch_keys = [wire.view["watch_key"] for wire in (child, friend)]
    yield SimpleNamespace(
        child=child,
        friend=friend,
        pest=pest,
        blocker=blocker,
        challenged=challenged,
        secrets=[child.token, card, transfer, party, *watch_keys],
    )
    if await admin("find", id_of(child)):  # The next test looks for her name.
        await admin("delete", id_of(child), "--yes")


async def test_an_export_has_everything_but_secrets(admin, life, stored):
    child, friend = id_of(life.child), id_of(life.friend)
    held = await admin("export", child)
    assert (held["player"]["name"], held["profile"]["picture"]) == ("Zosia Nowak", 3)
    assert [one["device"] for one in held["profile"]["visits"]] == ["Tablet"]
    assert [one["id"] for one in held["people"]["friends"]] == [friend]
    assert held["people"]["blocked"] == [id_of(life.pest)]
    assert [one["room"] for one in held["people"]["challenges"]] == [life.challenged]
    assert (held["ladders"]["listed_with"], held["ladders"]["wins"]) == ({"people": 1400}, 2)
    [as_player] = [one["as_player"] for one in held["parties"]]
    assert (as_player["name"], as_player["points"]) == ("Zosia Nowak", 2)
    assert [(one["opponent"], one["result"]) for one in as_player["games"]] == [(friend, "won")]
    assert sorted(one["phase"] for one in held["rooms"]) == ["over", "over", "playing"]
    assert [len(one["replay"]["rounds"][0]["pushes"]) for one in held["games"]] == [2, 2]
    assert [one["command"] for one in held["operator"]["actions"]] == ["export", "ban"]
    assert held["operator"]["banned_since"]

    hashes = list(map(hashed, life.secrets))
    hidden = [text for one in hashes for text in (one.hex()[:12], b64encode(one).decode())]
    hidden += [*life.secrets, "Bartek", id_of(life.blocker)]
    assert [one for one in hidden if one in json.dumps(held)] == []
    assert kinds_holding(stored, child) - {kind.name for kind in EXPORTED} == {"transfer"}


async def test_a_deletion_leaves_no_name_and_an_id_only_where_it_names_nobody(admin, life, stored):
    child, friend, live = life.child, life.friend, life.child.room
    assert {"party", "ladder", "game", "bans"} < kinds_holding(stored, id_of(child))
    assert "--yes" in await admin.refusal("admin", "delete", id_of(child))
    await admin("delete", id_of(child), "--yes")

    assert await child.close_code() == 1000
    await friend.until(lambda _: friend.views[live]["players"][0].get("deleted"))
    assert friend.views[live]["result"]["winner"] == 1
    assert await friends_of(friend) == {}
    assert kinds_holding(stored, "Nowak") == set()
    # A node may be settling the same ending, and takes the id out after it has written it.
    left = {"room", "blocks", "transfer", "action_log"}
    eventually(lambda: kinds_holding(stored, id_of(child)) == left)
