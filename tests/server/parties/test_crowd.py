"""A full party behind one address, with the default limits and the store in the process."""

import asyncio
import json
import socket
from collections import Counter

from websockets.asyncio.client import connect

from cubematch_server.hosting.copying import copy_out
from cubematch_server.hosting.open_store import in_process
from cubematch_server.node import Node, NodeConfig
from cubematch_server.settings import Settings
from cubematch_server.store.store import Store


class Phone:
    """It passes over the long frames unread, which `Wire` would check one by one."""

    def __init__(self, socket):
        self.socket = socket

    async def frame(self, mark):
        while mark not in (text := await self.socket.recv())[:40]:
            pass
        return json.loads(text)

    async def ask(self, type, **fields):
        await self.socket.send(json.dumps({"type": type, "id": 1, **fields}))
        reply = await self.frame('"re":1')
        if reply.get("code") != "rate_limited":
            return reply
        await asyncio.sleep(reply["retry_ms"] / 1000)
        return await self.ask(type, **fields)

    async def play(self, rounds):
        for _ in range(rounds):
            room = await self.frame('"type":"room"')
            if room["view"]["seat"] == 1:
                await self.socket.send(json.dumps({"type": "resign", "room": room["room"]}))


async def test_two_hundred_play_and_the_results_have_every_game():
    listener = socket.create_server(("127.0.0.1", 0))
    url, phones = f"ws://127.0.0.1:{listener.getsockname()[1]}/ws", []

    async def arrive():
        phones.append(phone := Phone(await connect(url, proxy=None, max_queue=None)))
        assert (await phone.ask("hello", protocols=[1]))["type"] == "welcome"

    async with Store(in_process(), timeout=30) as store:
        node = Node(store, NodeConfig(Settings(party_rest_seconds=0.05), {}))
        async with node.serving(listener):
            for _ in range(201):
                await arrive()
            host, *players = phones
            code = (await host.ask("create_party", format="rounds", rounds=3))["party"]
            joined = await asyncio.gather(*(one.ask("join_party", party=code) for one in players))
            assert {reply["type"] for reply in joined} == {"party"}
            assert (await host.ask("join_party", party=code))["code"] == "party_full"

            await host.ask("start_party", party=code)
            await asyncio.gather(*(one.play(3) for one in players))
            while (party := await host.frame('"type":"party"'))["phase"] != "over":
                pass
            first = await host.ask("party_results", key=party["results_key"])
            last = await host.ask("party_results", key=party["results_key"], page=first["next"])
            kinds = Counter([entry.kind async for entry in copy_out(store)])
            for phone in phones:
                phone.socket.transport.abort()

    games = first["games"] + last["games"]
    assert ([game["number"] for game in games], last.get("next")) == (list(range(300)), None)
    assert len({frozenset(game["players"]) for game in games}) == 300
    wins = Counter(game["players"][game["result"]["winner"]] for game in games)
    assert [line["points"] for line in party["standings"]] == [2 * wins[at] for at in range(200)]
    assert (kinds["party"], kinds["party_games"], kinds["party_list"]) == (1, 1, 201)
