"""The queue, as stored, and who pairs with whom. Pure.

It is one record, so that turning two tickets into a pairing is one atomic step. It stays
small, because everyone who can be paired is paired on arrival.
"""

from collections.abc import Container, Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from cubematch_protocol.fields import Mode
from cubematch_server.rooms.skill import Skill
from cubematch_server.store.formats import Kind

NAME = "all"

HEAD_START_MS = 1000
"""What the node that made a pairing has to make its room, before any other tries."""

_FIRST_WINDOW = 150
_WIDER_EACH_SECOND = 50

BlockedBy = Mapping[str, Container[str]]
"""By player: those whom they have blocked."""


class Ticket(Struct, frozen=True, array_like=True, gc=False):
    id: str
    player: str
    name: str
    node: str
    mode: Mode
    turn_seconds: int
    skill: Skill
    bot: bool
    takes_bots: bool
    at: int
    since: int
    """When the wait begins. After repeated aborts, that is in the future."""

    @property
    def held_back(self) -> bool:
        return self.at < self.since

    def has_begun(self, now: int) -> bool:
        """One that was never held back has, even if its node's clock is a moment ahead of ours."""
        return not self.held_back or self.since <= now

    def window(self, now: int) -> float:
        """How far apart two ratings may be."""
        return _FIRST_WINDOW + _WIDER_EACH_SECOND * (now - self.since) / 1000

    def accepts(self, other: "Ticket") -> bool:
        return self.bot or self.takes_bots or not other.bot


class Pairing(Struct, frozen=True, array_like=True, gc=False):
    """Two tickets whose room has yet to be made. Any node may make it."""

    tickets: tuple[Ticket, Ticket]
    at: int

    @property
    def id(self) -> str:
        return self.tickets[0].id

    def has(self, player: str) -> bool:
        return player in (self.tickets[0].player, self.tickets[1].player)


class Queue(Struct, frozen=True, array_like=True, gc=False):
    tickets: tuple[Ticket, ...] = ()
    pairings: tuple[Pairing, ...] = ()

    @property
    def due(self) -> int | None:
        """When any node may make the oldest pairing's room."""
        return self.pairings[0].at + HEAD_START_MS if self.pairings else None

    def tickets_after(self, changes: Mapping[str, Ticket | None]) -> list[Ticket]:
        by_player = {ticket.player: ticket for ticket in self.tickets} | dict(changes)
        return [ticket for ticket in by_player.values() if ticket]

    def advanced(
        self,
        changes: Mapping[str, Ticket | None],
        present: Container[str],
        now: int,
        blocked: BlockedBy | None = None,
    ) -> "Queue":
        """Replace or withdraw tickets, by player, and pair those on nodes that are `present`."""
        tickets = self.tickets_after(changes)
        fresh = _pair((ticket for ticket in tickets if ticket.node in present), now, blocked or {})
        paired = {ticket.id for pairing in fresh for ticket in pairing.tickets}
        return Queue(
            tuple(ticket for ticket in tickets if ticket.id not in paired),
            (*self.pairings, *fresh),
        )

    def without_pairings(self, made: Container[str]) -> "Queue":
        left = tuple(pairing for pairing in self.pairings if pairing.id not in made)
        return self if left == self.pairings else replace(self, pairings=left)

    def without_ticket_of(self, player: str) -> "Queue":
        left = tuple(ticket for ticket in self.tickets if ticket.player != player)
        return self if left == self.tickets else replace(self, tickets=left)


QUEUE = Kind("queue", Queue)


def _pair(tickets: Iterable[Ticket], now: int, blocked: BlockedBy) -> list[Pairing]:
    """Give each ticket, in order of arrival, the nearest rating that the wait so far allows."""
    pairings, pools = [], dict[tuple[Mode, int], list[Ticket]]()
    for ticket in sorted((one for one in tickets if one.has_begun(now)), key=lambda one: one.since):
        pool = pools.setdefault((ticket.mode, ticket.turn_seconds), [])
        gaps = {
            at: gap
            for at, other in enumerate(pool)
            if (gap := abs(ticket.skill.rating - other.skill.rating)) <= other.window(now)
            and ticket.accepts(other)
            and other.accepts(ticket)
            and other.player not in blocked.get(ticket.player, ())
            and ticket.player not in blocked.get(other.player, ())
        }
        if gaps:
            pairings.append(Pairing((pool.pop(min(gaps, key=gaps.__getitem__)), ticket), now))
        else:
            pool.append(ticket)
    return pairings
