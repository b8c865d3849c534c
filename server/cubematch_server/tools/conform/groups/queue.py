"""The client is given no room, and must get one from the queue."""

from functools import partial

from cubematch_server.tools.conform.opponent import Seating
from cubematch_server.tools.conform.proxy import FromNode
from cubematch_server.tools.conform.situations import RESUME
from cubematch_server.tools.conform.traffic import ClientRequest
from cubematch_server.tools.conform.trial import Situation, Trial


async def paired(trial: Trial) -> None:
    await trial.traffic.tell(*await _pair(trial, await _ticket(trial)))
    trial.incident("the client is paired", "A pairing comes as a `room` with no `re`.")
    await trial.play_out()


async def overtaken(trial: Trial) -> None:
    traffic, ticket = trial.traffic, await _ticket(trial)
    with trial.awaiting("get a ticket"):
        await ticket.relay.forward(ticket.text)
        ok = await traffic.catch_frame("ok")
        await trial.opponent.queue(ticket.request)
        room = await trial.catch_room()
    trial.incident(
        "the pairing comes before the reply to `queue`",
        "Other frames can come between a request and its reply. Handle each by its `type`.",
    )
    await traffic.tell(*room)
    await traffic.tell(*ok)
    await trial.play_out()


async def cut(trial: Trial) -> None:
    ticket = await _ticket(trial)
    await trial.traffic.tell(ticket.relay, ticket.reply(type="ok"))
    trial.incident(
        "the connection is cut while the client waits",
        "A ticket ends with its connection. Connect, say `hello` with your token, and `queue`.",
    )
    ticket.relay.cut()
    await _queue_again(trial)


async def unqueued(trial: Trial) -> None:
    ticket = await _ticket(trial)
    await trial.traffic.tell(ticket.relay, ticket.reply(type="ok"))
    trial.incident("another device ends the ticket", "After `unqueued`, send `queue` again.")
    await trial.traffic.tell(ticket.relay, {"type": "unqueued"})
    await _queue_again(trial)


async def missed(trial: Trial) -> None:
    relay, _ = await _pair(trial, await _ticket(trial))
    trial.incident(
        "the client is paired, but the connection is cut before the `room`",
        f"{RESUME} If `queue` gets `already_playing`, the room to `join` is that error's `room`.",
    )
    relay.cut()
    await trial.play_out()


async def _ticket(trial: Trial, what: str = "send `queue`") -> ClientRequest:
    """The client's next `queue`, which the node has not been sent."""
    with trial.awaiting(what):
        ticket = await trial.traffic.catch_request("queue")
        # A client need not wait for `welcome`, but no reply may overtake that.
        await trial.traffic.until(lambda: ticket.relay.welcomed or not ticket.relay.open)
    return ticket


async def _pair(trial: Trial, ticket: ClientRequest) -> FromNode:
    """Join the client in the queue, and hold back the `room` of their pairing."""
    with trial.awaiting("get a ticket"):
        await ticket.relay.forward(ticket.text)
        await trial.traffic.tell(*await trial.traffic.catch_frame("ok"))
        await trial.opponent.queue(ticket.request)
        return await trial.catch_room()


async def _queue_again(trial: Trial) -> None:
    await trial.traffic.tell(*await _pair(trial, await _ticket(trial, "send `queue` again")))
    await trial.play_out()


_situation = partial(Situation, seating=Seating(by="queue"), group="queue")

SITUATIONS = (
    _situation("queue-paired", "a pairing from the queue", paired),
    _situation("queue-overtaken", "a pairing before the reply to `queue`", overtaken),
    _situation("queue-cut", "a connection cut in the queue", cut),
    _situation("queue-unqueued", "a ticket that another device ends", unqueued),
    _situation("queue-missed", "a pairing that is never heard of", missed),
)
