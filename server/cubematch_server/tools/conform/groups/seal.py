"""A server that shows other cards than it dealt. The client must say whether the seal holds."""

import json
from functools import partial

from cubematch_protocol.board import CHARACTERS
from cubematch_protocol.seal import seal_of
from cubematch_server.tools.conform.fault import Json
from cubematch_server.tools.conform.opponent import Seating
from cubematch_server.tools.conform.proxy import Relay
from cubematch_server.tools.conform.situations import points
from cubematch_server.tools.conform.trial import Situation, Trial


async def honest(trial: Trial) -> None:
    await points(trial)
    trial.incident(
        "both rounds were honest", "Each round has a seal of its own. Check its result against it."
    )


async def other_deal(trial: Trial) -> None:
    await _cheat(trial, "deal", "cards")
    await trial.play_out()
    trial.incident("that deal was forged", "The SHA-256 of `result.deal` must be the seal.")


async def other_cards(trial: Trial) -> None:
    await _cheat(trial, "cards")
    await trial.play_out()
    trial.incident("those cards were forged", "The deal's `cards` must equal `result.cards`.")


async def other_seal(trial: Trial) -> None:
    await _cheat(trial, "deal", "cards", "seal")
    await trial.play_out()
    trial.incident(
        "that deal was forged, and the seal swapped in mid-game to fit it",
        "Keep the `seal` of the first view that you get of each round.",
    )


async def first_round(trial: Trial) -> None:
    await _cheat(trial, "deal", "cards")
    await points(trial)
    trial.incident(
        "the first round's deal was forged", "Check each round's `result`, in `between` too."
    )


async def _cheat(trial: Trial, *forged: str) -> None:
    """From now on, replace these fields of the first round with ones that have other cards."""
    dealt = (await trial.opponent.game()).rounds[0].setup.text()
    deal = json.loads(dealt)
    deal["cards"] = [[(face + 1) % CHARACTERS for face in card] for card in deal["cards"]]
    forgery = {"cards": deal["cards"], "deal": json.dumps(deal, separators=(",", ":"))}

    def forge(_: Relay, frame: Json) -> Json:
        view = frame.get("view") or frame.get("patch") or {}
        if (result := view.get("result")) and result.get("deal") == dealt:
            result.update({field: forgery[field] for field in forgery if field in forged})
        if "seal" in forged:
            view["seal"] = seal_of(forgery["deal"])
        return frame

    trial.traffic.rewrite = forge


_situation = partial(Situation, group="seal", seal="broken")
_POINTS = Seating(mode="points")

SITUATIONS = (
    _situation("seal-honest", "an honest server, over two rounds", honest, _POINTS, seal="holds"),
    _situation("seal-deal", "a deal that is not the sealed one", other_deal),
    _situation("seal-cards", "cards that are not the deal's", other_cards),
    _situation("seal-swapped", "a seal swapped to fit another deal", other_seal),
    _situation("seal-round", "a forged round before an honest one", first_round, _POINTS),
)
