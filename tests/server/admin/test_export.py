"""`admin export`: all that is held on a player, and no secret."""

import json
from base64 import b64encode

from cubematch_server.abilities import KINDS
from cubematch_server.admin.export import LEFT_OUT, SECTIONS
from cubematch_server.players.players import hashed
from cubematch_server.store import keys
from tests.support.friends import beat, challenge, id_of, meet

EXPORTED = [kind for section in SECTIONS.values() for kind in section.kinds]


def test_every_kind_of_record_is_exported_or_has_a_reason_not_to_be():
    assert sorted(one.name for one in (*EXPORTED, *LEFT_OUT)) == sorted(one.name for one in KINDS)


async def test_an_export_has_everything_but_secrets(admin, here, there, connect, stored):
    child = await connect(here, name="Zosia", device="Tablet")
    friend, pest = await connect(there, name="Bartek"), await connect(there)
    await beat(child, friend)
    replay_key = child.view["replay_key"]
    await child.ask("set_picture", picture=3)
    card, transfer = [(await child.ask(request))["code"] for request in ("card", "transfer")]
    await child.ask("block", player=id_of(pest))
    await (blocker := await connect(here)).ask("block", player=id_of(child))
    challenged = await challenge(friend, child)
    party = (await friend.ask("create_party", format="arena"))["party"]
    for wire in (child, friend):
        await wire.ask("join_party", party=party)
    await meet(child, friend)
    await admin("ban", id_of(child))

    held = await admin("export", id_of(child))
    assert (held["player"]["name"], held["profile"]["picture"]) == ("Zosia", 3)
    assert [one["device"] for one in held["profile"]["visits"]] == ["Tablet"]
    assert [(one["id"], one["wins"]) for one in held["people"]["friends"]] == [(id_of(friend), 1)]
    assert held["people"]["blocked"] == [id_of(pest)]
    assert [one["room"] for one in held["people"]["challenges"]] == [challenged]
    assert [one["member"]["name"] for one in held["parties"]] == ["Zosia"]
    assert sorted(one["phase"] for one in held["rooms"]) == ["opening", "over"]
    [game] = held["games"]
    assert (game["key"], len(game["replay"]["rounds"][0]["pushes"])) == (replay_key, 2)
    assert [one["command"] for one in held["operator"]["actions"]] == ["export", "ban"]
    assert held["operator"]["banned_since"]

    hashes = [hashed(secret) for secret in (child.token, card)]
    secrets = [child.token, card, transfer, child.view["watch_key"], friend.view["watch_key"]]
    secrets += [text for one in hashes for text in (one.hex()[:12], b64encode(one).decode())]
    text = json.dumps(held)
    assert [one for one in (*secrets, "Bartek", id_of(blocker)) if one in text] == []

    records = [key for key in stored.keys() if key.count(b":") > 2]  # noqa: SIM118
    naming = {
        keys.kind_and_name(key)[0]
        for key, value in zip(records, stored.mget(records), strict=True)
        if id_of(child).encode() in key + (value or b"")
    }
    assert naming - {kind.name for kind in EXPORTED} == {"transfer"}
