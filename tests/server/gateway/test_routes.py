from typing import get_args

from cubematch_protocol.requests import ClientMessage
from cubematch_server.gateway.routes import ROUTES
from cubematch_server.players.news import News


def test_every_request_and_all_news_has_a_route():
    assert {*get_args(ClientMessage), *get_args(News)} - set(ROUTES) == set()


async def test_requests_that_are_sent_together_are_answered_in_their_order(node, table):
    host, _ = await table(node)
    requests = [
        ("push", {"room": host.room.lower(), "ply": 0, "hole": "a1"}),
        ("nonsense", {}),
        ("push", {"room": host.room, "ply": 0, "hole": "a1"}),
        ("profile", {}),
        ("leave", {"room": host.room}),
        ("resign", {"room": host.room}),
        ("join", {"room": host.room}),
    ]
    ids = [await host.send(kind, **fields) for kind, fields in requests * 10]
    await host.reply(ids[-1])

    replies = [frame for frame in host.frames if frame.get("re") in ids]
    assert [reply["re"] for reply in replies] == ids
    first = [reply.get("code", reply["type"]) for reply in replies[:7]]
    assert first == ["diff", "unknown_type", "ok", "profile", "ok", "not_joined", "room"]
