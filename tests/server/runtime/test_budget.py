"""Who goes next, and who is refused. Time passes only when a test says so."""

import asyncio
import gc
import weakref
from math import inf

import pytest

from cubematch_server.runtime import budget
from cubematch_server.runtime.batches import in_batches
from cubematch_server.runtime.budget import Allowance, Budget, BudgetTurn, Urgency
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.settings import Settings


class Scene:
    def __init__(self):
        self.now = 100
        self.started, self.refused, self.turns = [], {}, {}

    def ask(self, payer, name, urgency=Urgency.OTHER, cost=1, *, lasts=True, refusable=True):
        def refuse(retry_ms):
            self.refused[name] = retry_ms

        turn = self.turns[name] = BudgetTurn(
            urgency, cost, lambda: self.started.append(name), refusable and refuse, lasts=lasts
        )
        turn.ask(payer)

    async def end_each_in_turn(self):
        for name in self.started:
            self.turns[name].end()
            await settled()


async def settled():
    for _ in range(5):
        await asyncio.sleep(0)


@pytest.fixture
def scene(monkeypatch):
    scene = Scene()
    monkeypatch.setattr(budget, "monotonic", lambda: scene.now)
    return scene


def limited(parent=None, per_second=1e9, ahead=1, running=inf, waiting=inf):
    return Budget(per_second, [Allowance(ahead, running, waiting)] * len(Urgency), parent)


async def test_the_most_urgent_goes_first_and_equals_keep_their_order(scene):
    node = limited(running=1)
    scene.ask(node, "running")
    for name, urgency in [
        ("profile", Urgency.OTHER),
        ("hello", Urgency.RETURN),
        ("history", Urgency.OTHER),
        ("timed", Urgency.SEATED),
    ]:
        scene.ask(node, name, urgency)

    await scene.end_each_in_turn()

    assert scene.started == ["running", "timed", "hello", "profile", "history"]


async def test_a_long_queue_of_one_payer_does_not_stand_before_another(scene):
    node = limited(running=1)
    greedy, modest = limited(node, running=2), limited(node, running=2)
    for number in range(6):
        scene.ask(greedy, number)
    scene.ask(modest, "modest")

    await scene.end_each_in_turn()

    assert scene.started == [0, 1, "modest", 2, 3, 4, 5]


async def test_work_waits_until_what_was_charged_is_paid(scene):
    player = limited(address := limited(per_second=1000, ahead=0), ahead=10)
    player.charge(2)
    scene.ask(player, "next")
    await asyncio.sleep(0.01)
    assert (scene.started, address.spend(Urgency.OTHER, 1)) == ([], False)

    scene.now += 0.003
    while not scene.started:
        await asyncio.sleep(0.001)


async def test_a_full_queue_refuses_with_the_time_that_it_needs_to_clear(scene):
    address = limited(per_second=10, ahead=0, waiting=3)
    player = limited(address)
    for number in range(5):
        scene.ask(player, number, cost=5)
    scene.ask(player, "may not be refused", refusable=False)

    assert (scene.started, list(scene.refused)) == ([0], [4])
    assert 2000 <= scene.refused[4] <= 4000
    assert scene.turns["may not be refused"].waiting


async def test_work_that_waits_too_long_is_refused_and_gives_its_places_back(scene, monkeypatch):
    monkeypatch.setattr(budget, "LONGEST_WAIT_SECONDS", 0.01)
    player = limited(node := limited(running=1), running=1)
    scene.ask(node, "running")
    scene.ask(player, "late")
    scene.ask(player, "patient", refusable=False)
    while not scene.refused:
        await asyncio.sleep(0.001)

    await scene.end_each_in_turn()

    assert (scene.started, list(scene.refused)) == (["running", "patient"], ["late"])


async def test_a_bug_in_one_turn_holds_up_no_other(scene):
    node = limited(running=1)
    scene.ask(node, "running")
    BudgetTurn(Urgency.OTHER, 1, lambda: 1 / 0).ask(node)
    scene.ask(node, "next")

    await scene.end_each_in_turn()

    assert scene.started == ["running", "next"]


async def test_one_players_debt_stops_neither_their_moves_nor_their_neighbours(scene):
    budgets = Budgets(Settings(cost_per_player=100, cost_per_address=10**6))
    school = budgets.of_address("192.0.2.1")
    greedy, neighbour = (budgets.of_player(name, school) for name in ("greedy", "neighbour"))

    budgets.charge("greedy", 200)

    assert not budgets.of_player("greedy", school).spend(Urgency.OTHER, 1)
    assert greedy.spend(Urgency.MOVE, 4)
    assert neighbour.spend(Urgency.OTHER, 1)


async def test_a_debt_outlives_the_last_connection_and_nothing_else_does(scene):
    budgets = Budgets(Settings())
    debtor, other = budgets.of_address("192.0.2.1"), budgets.of_address("192.0.2.2")
    debtor.charge(10**6)
    debtor.linger()
    other.linger()
    kept = weakref.ref(debtor), weakref.ref(other)

    del debtor, other
    gc.collect()

    assert [one() is not None for one in kept] == [True, False]


async def test_a_debt_has_one_slow_timer_however_many_connections_end(scene, monkeypatch):
    debtor, delays = limited(per_second=10**6), []
    debtor.charge(1)
    with monkeypatch.context() as patch:
        patch.setattr(asyncio.get_running_loop(), "call_later", lambda at, _: delays.append(at))
        for _ in range(100):
            debtor.linger()

    assert delays == [1]


async def test_a_long_request_pays_for_each_batch_before_it_goes_on(scene):
    budgets, done = Budgets(Settings(cost_per_player=10**6, cost_per_address=10**5)), []
    player = budgets.of_player("ola", budgets.of_address("192.0.2.1"))
    for number in range(8):  # As many as a player may have running.
        scene.ask(player, number, Urgency.SEATED, cost=0)

    async def work(item):
        done.append(item)

    request = asyncio.create_task(in_batches(work, range(6), 2, payer=player, cost=1500))
    for _ in range(10):
        await settled()
    assert done == [0, 1, 2, 3]

    scene.now += 1
    await request
    assert done == [0, 1, 2, 3, 4, 5]
