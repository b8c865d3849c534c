from msgspec.structs import replace

from cubematch_server.gateway import device_check
from tests.support.local_node import local_node


async def test_a_device_whose_token_has_ended_is_closed_with_no_news(monkeypatch, connect):
    monkeypatch.setattr(device_check, "_PAUSE_SECONDS", 0.01)
    async with local_node() as node:
        phone, vanished = await connect(node), await connect(node)
        tablet = await connect(node, card=(await phone.ask("card"))["code"])
        records = node.services.players.records

        await records.update(vanished.player["id"], lambda _: None)
        await records.update(phone.player["id"], lambda one: replace(one, tokens=one.tokens[:1]))

        assert await tablet.close_code() == 4001
        assert (await phone.ask("profile"))["type"] == "profile"
        assert await vanished.refusal("profile") == "bad_token"
