"""A connection that dies without closing, which the client must notice by itself."""

from functools import partial

from cubematch_server.tools.conform.situations import RESUME, committed
from cubematch_server.tools.conform.trial import Situation, Trial

_NOTICE_SECONDS = 20
"""Allowed on top of the usual step: the protocol's 15 of silence, and a few for the `pong`."""

_PING = "After 15 seconds of silence, send `ping`, and reconnect if no frame comes in a few more."


async def waiting(trial: Trial) -> None:
    await trial.kits_turn()
    trial.incident("the connection goes silent, and the kit pushes", f"{_PING} {RESUME}")
    await _go_silent(trial)


async def asking(trial: Trial) -> None:
    await committed(trial, 2)
    trial.incident(
        "that push is made, but the connection goes silent before the reply",
        f"{_PING} Do so while a request is unanswered too. {RESUME}",
    )
    await _go_silent(trial)


async def _go_silent(trial: Trial) -> None:
    relays = trial.proxy.relays
    dead = list(relays)
    for relay in dead:
        relay.fall_silent()
    if trial.is_kits_turn():
        await trial.answer()
    with trial.awaiting("notice the silence", longer=_NOTICE_SECONDS):
        await trial.traffic.until(lambda: any(relay.open for relay in relays))
    # Or a library that waits for its close to be answered would keep the client from exiting.
    for relay in dead:
        relay.cut()
    await trial.play_out()


_situation = partial(Situation, group="silence")

SITUATIONS = (
    _situation("silence-waiting", "a silent connection, on the opponent's turn", waiting),
    _situation("silence-asking", "a silent connection, before a push's reply", asking),
)
