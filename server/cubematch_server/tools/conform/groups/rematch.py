"""After its first game, the client must ask for one more."""

from functools import partial

from cubematch_server.tools.conform.situations import RESUME
from cubematch_server.tools.conform.traffic import ClientRequest
from cubematch_server.tools.conform.trial import Situation, Trial

_JOIN = "When the view has `next_room`, `join` that room."


async def accepted(trial: Trial) -> None:
    await _standing_offer(trial)
    trial.incident("the kit accepts", _JOIN)
    await trial.opponent.rematch()
    await _play_the_rematch(trial)


async def offered(trial: Trial) -> None:
    offer = await _offer(trial)
    trial.incident("the kit has asked first", f"{_JOIN} It can come in the reply to `rematch`.")
    await trial.opponent.rematch()
    await offer.relay.forward(offer.text)
    await _play_the_rematch(trial)


async def declined(trial: Trial) -> None:
    await _standing_offer(trial)
    trial.incident(
        "the kit declines", "When your seat leaves the view's `rematch`, your offer has ended."
    )
    await trial.opponent.decline_rematch()


async def cut(trial: Trial) -> None:
    offer = await _standing_offer(trial)
    trial.incident(
        "the connection is cut, and the kit accepts meanwhile",
        f"{RESUME} That holds for a finished room too. {_JOIN}",
    )
    offer.relay.cut()
    await trial.opponent.rematch()
    await _play_the_rematch(trial)


async def _offer(trial: Trial) -> ClientRequest:
    """Play the first game, and hold back the client's `rematch`."""
    await trial.play_out(last_ply=2)
    with trial.awaiting("send `rematch`"):
        return await trial.traffic.catch_request("rematch")


async def _standing_offer(trial: Trial) -> ClientRequest:
    offer = await _offer(trial)
    with trial.awaiting("wait for an answer to its offer"):
        await offer.relay.forward(offer.text)
        await trial.traffic.until(lambda: trial.traffic.view.get("rematch"))
    return offer


async def _play_the_rematch(trial: Trial) -> None:
    with trial.awaiting("`join` the `next_room`"):
        await trial.traffic.tell(*await trial.catch_room())
    await trial.play_out()


_situation = partial(Situation, group="rematch")

SITUATIONS = (
    _situation("rematch-accepted", "an offer that is accepted", accepted),
    _situation("rematch-offered", "an opponent who has asked first", offered),
    _situation("rematch-declined", "an offer that is declined", declined),
    _situation("rematch-cut", "an acceptance while the connection is down", cut),
)
