"""The metrics about the game, as Prometheus would sum them over a fleet."""

import asyncio
from collections import Counter

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.faults import get, soon
from tests.support.processes import free_port
from tests.support.push_service import push_service
from tests.support.wire import Wire, concede, online


class Fleet:
    def __init__(self, start_node):
        self._start_node = start_node
        self._ports = {}

    def start(self, *flags, **settings):
        port = free_port()
        node = self._start_node("--metrics-port", port, *flags, **settings)
        self._ports[node] = port
        return node

    def sums(self):
        """Each series, by its name less `cubematch_` and then its labels' values."""
        sums = Counter()
        for node, port in self._ports.items():
            page = get(port, "/metrics")[1] if node.process.poll() is None else ""
            for family in text_string_to_metric_families(page):
                for name, labels, value, *_ in family.samples:
                    sums[" ".join([name.removeprefix("cubematch_"), *labels.values()])] += value
        return sums

    def counted(self, name):
        """The values of a counter's label that are above 0."""
        series = {key.partition(" "): value for key, value in (+self.sums()).items()}
        return {label: value for (own, _, label), value in series.items() if own == name}

    async def reaches(self, **wanted):
        await soon(lambda: wanted.items() <= self.sums().items(), wanted)


@pytest.fixture
def fleet(start_node):
    return Fleet(start_node)


async def test_whatever_is_on_two_nodes_counts_once(fleet, table, connect):
    here, there = fleet.start(), fleet.start()
    host, guest = await table(here, there)
    tablet, _second_tab = [await connect(node, token=host.token) for node in (there, here)]
    await tablet.ask("join", room=host.room)
    waiting = await connect(there)
    await waiting.ask("create")
    await connect(here, hello=False)
    await fleet.reaches(games_live=1, players_online=3)

    await host.close()
    await fleet.reaches(games_live=1, players_online=3)

    await concede(guest, tablet)
    await waiting.ask("resign", room=waiting.room)  # A room that was never dealt is no game.
    await waiting.close()
    await fleet.reaches(games_live=0, players_online=2)
    assert fleet.counted("endings_total") == {"resign": 1}


async def test_a_player_waits_once_and_each_paired_player_has_a_wait(fleet, connect):
    here, there = fleet.start(), fleet.start()
    first, second = await connect(here), await connect(there)
    await first.ask("queue")
    await (await connect(there, token=first.token)).ask("queue")
    await fleet.reaches(players_queued=1, queue_wait_seconds_count=0)

    await second.ask("queue")
    await second.until(phase="opening")
    await fleet.reaches(players_queued=0, queue_wait_seconds_count=2, games_live=1)
    assert fleet.sums()["queue_wait_seconds_sum"] > 0


async def test_a_party_starts_once_and_every_node_knows_of_it(fleet, connect):
    here = fleet.start()
    host = await connect(here)
    code = (await host.ask("create_party", format="arena"))["party"]
    there = fleet.start()
    await host.ask("add_to_party", party=code, bot="easy", key="one")
    await host.ask("join_party", party=code)
    for device in (host, await connect(there, token=host.token)):
        assert (await device.ask("start_party", party=code))["phase"] == "playing"

    assert fleet.counted("parties_started_total") == {"arena": 1}
    await fleet.reaches(parties_live=2)  # This one is not for summing.


async def test_work_that_no_node_was_minding_is_overdue(fleet, table):
    node = fleet.start()
    host, guest = await table(node, turn_seconds=2)
    for wire in (host, guest):
        await wire.ask("leave", room=wire.room)
    await fleet.reaches(games_live=0)

    await soon(lambda: fleet.counted("endings_total"))

    assert fleet.counted("endings_total") == {"aborted": 1}
    assert fleet.sums()["overdue_seconds_count"] >= 1
    assert fleet.sums()["overdue_seconds_sum"] >= 0.3


async def test_shed_work_is_counted_by_its_kind(fleet, connect):
    node = fleet.start(connections_per_address=1, requests_per_5_seconds=5)
    flooder = await connect(node)
    assert await (await Wire.open(node.ws)).close_code() == 1013
    await asyncio.gather(*(flooder.send("ping") for _ in range(40)), return_exceptions=True)
    assert await flooder.close_code() == 1008

    assert fleet.counted("shed_total") == {"connection": 1, "flood": 1}


async def test_notifications_are_counted_by_what_the_service_said(fleet, table):
    async with push_service() as service:
        contact = "--push-contact", "ola@example.org"
        node = fleet.start(*contact, push_stand_in_port=service.port, notice_seconds=0.05)
        for answers in ([503, 201], [403], [410]):
            host, guest = await table(node)
            phone = service.phone()
            phone.answers += answers
            await guest.ask("subscribe", language="en", **phone.fields)
            await guest.ask("leave", room=host.room)
            await host.until(lambda view: not all(online(view)))
            await host.push("a1")

        wanted = {"sent": 1, "failed": 1, "refused": 1, "gone": 1}
        await soon(lambda: fleet.counted("notifications_total") == wanted, wanted)
