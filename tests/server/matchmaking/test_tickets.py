"""The states of a ticket."""

import pytest
from msgspec.structs import replace

from cubematch_server.matchmaking import tickets
from cubematch_server.matchmaking.queue import Pairing, Queue
from cubematch_server.matchmaking.tickets import State
from tests.support.records import nodes_at, room_in, ticket

MINE, STRANGERS = ticket("ann"), ticket("bob")
OTHER_DEVICES = replace(MINE, id="later")


@pytest.mark.parametrize(
    ("queue", "calm", "troubled"),
    [
        (Queue((STRANGERS, MINE)), State.WAITING, State.LOST),
        (Queue((), (Pairing((STRANGERS, MINE), 0),)), State.PAIRED, State.PAIRED),
        (Queue((OTHER_DEVICES,)), State.REPLACED, State.REPLACED),
        (Queue((), (Pairing((STRANGERS, OTHER_DEVICES), 0),)), None, None),
        (Queue((STRANGERS,)), None, None),
    ],
)
def test_what_the_queue_says(queue, calm, troubled):
    assert tickets.states_in(queue, [MINE], troubled=False) == [calm]
    assert tickets.states_in(queue, [MINE], troubled=True) == [troubled]


@pytest.mark.parametrize(
    ("playing", "deleted", "troubled", "state"),
    [
        (True, False, False, State.SEATED),
        (True, False, True, State.SEATED),
        (False, False, True, State.LOST),
        (False, False, False, State.ENDED),
        (False, True, True, State.ENDED),
    ],
)
def test_a_ticket_that_has_left_the_queue(playing, deleted, troubled, state):
    assert (
        tickets.state_once_gone(MINE, playing=playing, deleted=deleted, troubled=troubled) is state
    )


@pytest.mark.parametrize(
    ("playing", "deleted", "state"),
    [(False, False, State.LOST), (True, False, State.SEATED), (False, True, State.ENDED)],
)
def test_a_ticket_that_was_held_back_and_has_yet_to_enter(playing, deleted, state):
    late = replace(MINE, since=MINE.at + 1)
    assert tickets.state_once_gone(late, playing=playing, deleted=deleted, troubled=False) is state


@pytest.mark.parametrize(
    ("leases", "troubled"),
    [({"me": (9000, 5000)}, False), ({"me": (9000, 5001)}, True), ({}, True)],
)
def test_trouble_counts_if_it_came_after_the_last_look(leases, troubled):
    assert tickets.is_troubled(nodes_at(9000, **leases), last_looked=5000) is troubled


@pytest.mark.parametrize(
    ("stored", "abandoned"),
    [
        (ticket("held", node="me"), False),
        (ticket("released", node="me"), True),
        (ticket("any", node="alive"), False),
        (ticket("any", node="dead"), True),
        (ticket("any", node="newer than the list", since=9000), False),
    ],
)
def test_which_tickets_are_abandoned(stored, abandoned):
    nodes = nodes_at(9000, me=(9000, 0), alive=(9000, 0))
    assert tickets.abandoned([stored], {"held"}, nodes) == [stored] * abandoned


def test_a_node_is_silent_after_three_missed_beats():
    assert tickets.silent(nodes_at(9000, slow=(7500, 0), silent=(7499, 0))) == {"silent"}


@pytest.mark.parametrize(
    ("phase", "held", "news"),
    [
        ("opening", None, True),
        ("over", None, False),
        ("over", ticket("ann", since=5000), True),
        ("over", ticket("ann", since=5001), False),
    ],
)
def test_a_finished_pairing_is_news_only_to_one_who_waited_through_it(phase, held, news):
    assert tickets.is_news(room_in(phase, moved=5000), held) is news
