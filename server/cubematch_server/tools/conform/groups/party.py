"""A party of two rounds, which the kit hosts and is the only other player in."""

from functools import partial

from cubematch_protocol.view import Phase
from cubematch_server.tools.conform.opponent import Seating
from cubematch_server.tools.conform.trial import Situation, Trial

_GAMES = "Each game comes as a `room` with no `re`. Play on until the party's `phase` is `over`."


async def rounds(trial: Trial) -> None:
    await _start(trial)
    await trial.play_out(last_ply=2)
    trial.incident("the first round has ended", _GAMES)
    await _last_round(trial)


async def cut(trial: Trial) -> None:
    await _start(trial)
    await trial.play_out(last_ply=2)
    trial.incident(
        "the connection is cut between the rounds",
        "When a connection is lost: connect, say `hello` with your token, and send `join_party`. "
        + _GAMES,
    )
    for relay in trial.proxy.relays:
        relay.cut()
    await _last_round(trial)


async def time_up(trial: Trial) -> None:
    traffic = trial.traffic
    await _start(trial)
    await trial.answer()
    if trial.opponent.seat == 0:
        await trial.answer()
    push = await traffic.catch_push(3 - trial.opponent.seat)
    trial.incident(
        "the host ends the party while that push is on its way",
        "A party's game can end at any moment. If that gets a push refused, go on from the view.",
    )
    with trial.awaiting("stay until the party was over"):
        await trial.opponent.end_party()
        await push.relay.forward(push.text)
        # The party's frames lag behind a room's, so they may come after the refusal.
        held = []
        while (told := await traffic.catch_frame("party", "error")).frame["type"] == "party":
            held.append(told)
        for each in (told, *held):
            await traffic.tell(*each)
        await _until_over(trial)


async def _start(trial: Trial) -> None:
    traffic = trial.traffic
    with trial.awaiting("send `join_party` for CUBEMATCH_PARTY"):
        await traffic.until(lambda: len(traffic.party.get("standings", ())) > 1)
    await trial.opponent.start_party()
    with trial.awaiting("stay for the first round"):
        await traffic.tell(*await trial.catch_room())


async def _last_round(trial: Trial) -> None:
    with trial.awaiting("stay in the party for its next round"):
        await trial.traffic.tell(*await trial.catch_room())
    await trial.play_out()
    with trial.awaiting("stay until the party was over"):
        await _until_over(trial)


async def _until_over(trial: Trial) -> None:
    await trial.traffic.until(lambda: trial.traffic.party["phase"] == Phase.OVER)


_situation = partial(Situation, seating=Seating(by="party"), group="party")

SITUATIONS = (
    _situation("party-rounds", "a party of two rounds", rounds),
    _situation("party-cut", "a connection cut between rounds", cut),
    _situation("party-time-up", "a game that ends under a push", time_up),
)
