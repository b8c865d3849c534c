"""The states of a ticket, and what its node does in each. Pure.

A node holds a ticket for each of its connections that is waiting, and compares those with the
stored queue at every beat. A ticket that is held back for aborts is only in its node's memory until
its wait begins, so it takes nobody's place. After that, the first line that fits gives the state:

    the ticket is in the queue           WAITING, or LOST if the node has had trouble
    it is in a pairing                   PAIRED
    its player has another ticket        REPLACED
    its player has a paired game         SEATED
    it has never been in the queue       LOST
    the node has had trouble             LOST
    otherwise                            ENDED
"""

from collections.abc import Collection, Iterable
from enum import Enum, auto

from cubematch_server.matchmaking.queue import Queue, Ticket
from cubematch_server.rooms.room import Room
from cubematch_server.runtime.live_nodes import LiveNodes

_SILENCE_MS = 1500


class State(Enum):
    WAITING = auto()

    PAIRED = auto()
    """The node waits for the news that its room has been made."""

    REPLACED = auto()
    """Another of the player's connections has queued since. This one waits on that ticket, and
    is not told, or two devices would take the ticket from each other for ever."""

    SEATED = auto()
    """The room has been made, and the news of it may have been lost. The node shows the room."""

    LOST = auto()
    """It was held back, or the node may have been taken for dead, or the store may have gone back
    in time. The node puts the ticket in with a new time, so that no other node prunes it."""

    ENDED = auto()
    """Another connection withdrew the player's ticket, or closed with it. This one is told."""


def states_in(queue: Queue, held: Iterable[Ticket], *, troubled: bool) -> list[State | None]:
    """Each ticket's state, or None where the queue can't say and `state_once_gone` must."""
    waiting = {ticket.player: ticket.id for ticket in queue.tickets}
    paired = {ticket.id for pairing in queue.pairings for ticket in pairing.tickets}

    def state(ticket: Ticket) -> State | None:
        if waiting.get(ticket.player) == ticket.id:
            return State.LOST if troubled else State.WAITING
        if ticket.id in paired:
            return State.PAIRED
        return State.REPLACED if ticket.player in waiting else None

    return list(map(state, held))


def state_once_gone(ticket: Ticket, *, playing: bool, deleted: bool, troubled: bool) -> State:
    if playing:
        return State.SEATED
    return State.LOST if (troubled or ticket.held_back) and not deleted else State.ENDED


def is_troubled(nodes: LiveNodes, last_looked: int) -> bool:
    """Whether this node may have been taken for dead since it last looked at the queue."""
    own = nodes.leases.get(nodes.me)
    return own is None or own.since > last_looked


def abandoned(tickets: Iterable[Ticket], held: Collection[str], nodes: LiveNodes) -> list[Ticket]:
    """The stored tickets whose connection or node has gone. `held` has this node's tickets' ids."""
    return [
        one
        for one in tickets
        if (one.id not in held if one.node == nodes.me else nodes.is_dead(one.node, one.at))
    ]


def silent(nodes: LiveNodes) -> set[str]:
    """The nodes whose tickets are not paired for now, since their players may have gone."""
    return {node for node, lease in nodes.leases.items() if nodes.taken - lease.beat > _SILENCE_MS}


def is_news(room: Room, ticket: Ticket | None) -> bool:
    """Whether to show a paired room to a connection. A pairing can be announced again, long after,
    so a finished game is news only to one that has been waiting since before it ended."""
    return not room.over or (ticket is not None and room.moved >= ticket.at)
