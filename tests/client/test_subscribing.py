"""A subscription to notifications, through the library."""

from tests.client.friendship import push, under_way
from tests.support.push_service import push_service


async def test_a_subscription_is_notified_in_its_language(start_node, player):
    async with push_service() as service:
        contact = "--push-contact", "ola@example.org"
        node = start_node(*contact, push_stand_in_port=service.port, notice_seconds=0.05)
        ola, jan, phone = await player(node), await player(node), service.phone()
        olas, jans = await under_way(ola, jan, turn_days=1)
        await jan.subscribe(language="pl", **phone.fields)
        await jans.leave()
        await olas.until(lambda view: not view.players[1].online)
        await push(olas)
        post = await phone.next()
        assert (post.signer, post.message["room"]) == (jan.push_key, jans.code)
        assert "ruch" in post.message["body"]
        await jan.unsubscribe()
