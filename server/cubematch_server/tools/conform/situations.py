"""What the kit does to a client. Each script does only what a real server or network may do.

Unless its seating says otherwise, the client opens, so its pushes are at plies 0, 2, 4 and 6.
While the kit stalls, no line can show before the last of these, so every incident is sure to come.
"""

from time import monotonic

from websockets.frames import CloseCode

from cubematch_protocol.errors import MESSAGES, Code
from cubematch_protocol.view import Phase
from cubematch_server.tools.conform import tactics
from cubematch_server.tools.conform.fault import Fault, Json
from cubematch_server.tools.conform.opponent import Seating
from cubematch_server.tools.conform.proxy import Relay
from cubematch_server.tools.conform.traffic import ClientRequest
from cubematch_server.tools.conform.trial import Situation, Trial

_WHOLE_GAME = 60
_RETRY_MS = 600
_TIMER_SLACK_MS = 50
_MOMENT = 0.2
"""Seconds in which a client that is going to do the wrong thing will have done it."""

RESUME = "When a connection is lost: connect, say `hello` with your token, and `join` again."


async def guest(trial: Trial) -> None:
    await trial.play_out(_WHOLE_GAME)


async def host(trial: Trial) -> None:
    await trial.traffic.pass_for(_MOMENT)
    await trial.opponent.join()
    await trial.play_out(_WHOLE_GAME)


async def match(trial: Trial) -> None:
    trial.incident(
        "the kit's push gives the client a line",
        "When the view has a `line`, send `match`, whoever pushed the cube.",
    )
    await trial.answer()
    await trial.play_out()


async def points(trial: Trial) -> None:
    traffic = trial.traffic
    while True:
        await traffic.until(lambda: "result" in traffic.view or trial.is_kits_turn())
        if "result" in traffic.view:
            break
        await trial.answer(tactics.build_line)
    trial.incident(
        "the first round has ended",
        "Only `over` is final. Wait through `between`, and play the next round.",
    )
    await trial.play_out(traffic.view["ply"] + _WHOLE_GAME)


async def unknown_fields(trial: Trial) -> None:
    def add_fields(_: Relay, frame: Json) -> Json:
        extra = {"novelty": {"list": [1, "two"], "flag": True}}
        inner = {key: frame[key] | extra for key in ("view", "patch") if key in frame}
        return frame | inner | extra

    trial.incident("from now on, frames have a `novelty`", "Ignore fields that you don't know.")
    trial.traffic.rewrite = add_fields
    await trial.play_out()


async def unknown_types(trial: Trial) -> None:
    def rename(_: Relay, frame: Json) -> Json:
        if frame["type"] == "reveal":
            frame["patch"]["result"]["reason"] = "novelty"
        return frame | {"event": "novelty"} if frame["type"] == "diff" else frame

    traffic, room = trial.traffic, trial.opponent.room
    await trial.answer()
    relay, change = await traffic.catch_change(1)
    trial.incident(
        "the kit sends a type, an event, a phase and a reason from a later server",
        "Ignore a `type` that you don't know, and wait through such a `phase`. "
        "Treat an unknown `event` or `reason` as a generic one.",
    )
    traffic.rewrite = rename
    await traffic.tell(relay, {"type": "novelty", "room": room, "text": "Hello from the future"})
    pause = {"phase": "novelty", "turn": None}
    resume = {"phase": Phase.PLAYING, "turn": trial.opponent.seat}
    for patch in (pause, resume, change["patch"]):
        await traffic.tell(relay, change | {"seq": relay.seq + 1, "patch": patch})
    relay.shift += 2
    await trial.play_out()


async def unasked_room(trial: Trial) -> None:
    traffic = trial.traffic
    rule = "A `room` may come at any time. It replaces your view, whatever its `seq`."
    for ply, seq, how in ((1, 40, "higher"), (3, 0, "lower")):
        await trial.answer()
        relay, change = await traffic.catch_change(ply)
        trial.incident(f"the kit's push comes as a `room`, with a {how} `seq`", rule)
        relay.shift += seq - change["seq"]
        await traffic.tell(relay, relay.as_room(change) | {"seq": seq})
    await trial.kits_turn()
    trial.incident(
        "the ending will come as a `room`",
        "A `room` may stand in for a `reveal`, so read the ending from the view.",
    )
    traffic.rewrite = lambda relay, frame: (
        relay.as_room(frame) if frame["type"] == "reveal" else frame
    )
    await trial.play_out()


async def other_replies(trial: Trial) -> None:
    traffic = trial.traffic
    rule = "The reply to a push may be a `diff`, a `reveal`, a `room` or `ok`."
    push, change = await committed(trial, 2)
    trial.incident("the reply to that push is a `room`", rule)
    await traffic.tell(push.relay, push.reply(**push.relay.as_room(change)))
    push, change = await committed(trial, 4)
    trial.incident("the change comes first, and the reply is `ok`", rule)
    await traffic.tell(push.relay, change)
    await traffic.tell(push.relay, push.reply(type="ok"))
    await trial.play_out()


async def cut_before_commit(trial: Trial) -> None:
    push = await _caught(trial, 2)
    trial.incident(
        "that push is lost, and the connection is cut", f"{RESUME} Then send your push again."
    )
    push.relay.cut()
    await trial.play_out()


async def cut_after_commit(trial: Trial) -> None:
    push, _ = await committed(trial, 2)
    trial.incident("that push is made, but the connection is cut before the reply", RESUME)
    push.relay.cut()
    await trial.kits_turn()
    # While it is the kit's turn, a repeat with the new `ply` can't pass for the next push.
    await trial.traffic.pass_for(_MOMENT)
    await trial.play_out()


async def unavailable(trial: Trial) -> None:
    traffic, rule = trial.traffic, "After `unavailable`, send the same request again."
    push = await _caught(trial, 2)
    trial.incident("the store fails before it has that push", rule)
    await traffic.tell(push.relay, _error(push, Code.UNAVAILABLE))
    push, change = await committed(trial, 4)
    trial.incident("the store has that push, but fails to say so", rule)
    await traffic.tell(push.relay, _error(push, Code.UNAVAILABLE))
    await traffic.tell(push.relay, change)
    await trial.play_out()


async def rate_limited(trial: Trial) -> None:
    def too_soon(request: Json) -> None:
        if request["type"] == "push" and request["ply"] == 2 and monotonic() < allowed:
            raise Fault(f"The client pushed again before the {_RETRY_MS} ms of `retry_ms` were up.")

    push = await _caught(trial, 2)
    trial.incident(
        "that push is over the rate limit",
        "After `rate_limited`, wait for `retry_ms`, and then send the same request again.",
    )
    allowed = monotonic() + (_RETRY_MS - _TIMER_SLACK_MS) / 1000
    await trial.traffic.tell(push.relay, _error(push, Code.RATE_LIMITED, retry_ms=_RETRY_MS))
    await trial.traffic.pass_for(allowed - monotonic(), too_soon)
    await trial.play_out()


async def restart(trial: Trial) -> None:
    await trial.answer()
    await trial.kits_turn()
    trial.incident(
        "the node closes with 1012, and the kit pushes while it restarts",
        f"{RESUME} After 1012 do so at once, and keep trying until the node is back.",
    )
    trial.proxy.handshakes_to_refuse = 1
    for relay in list(trial.proxy.relays):
        await relay.close(CloseCode.SERVICE_RESTART)
    await trial.answer()
    await trial.play_out()


async def _caught(trial: Trial, ply: int) -> ClientRequest:
    """Take the kit's turn, and hold back the push that the client answers with."""
    await trial.answer()
    return await trial.traffic.catch_push(ply)


async def committed(trial: Trial, ply: int) -> tuple[ClientRequest, Json]:
    """As `_caught`, but the push is made, and it is the change that is held back."""
    push = await _caught(trial, ply)
    await push.relay.forward(push.text)
    _, change = await trial.traffic.catch_change(ply, push.relay)
    change.pop("re", None)
    return push, change


def _error(asked: ClientRequest, code: Code, **fields: int) -> Json:
    return asked.reply(type="error", code=code, message=MESSAGES[code], **fields)


SITUATIONS = (
    Situation("guest", "an ordinary game from seat 1", guest, Seating(starter="host")),
    Situation("host", "an ordinary game from seat 0", host, Seating(seat=0, starter="host")),
    Situation("match", "calling MATCH", match, Seating(nearly_won=True)),
    Situation("points", "points mode", points, Seating(mode="points")),
    Situation("unknown-fields", "fields from a later server", unknown_fields),
    Situation("unknown-types", "an unknown type, event, phase and reason", unknown_types),
    Situation("unasked-room", "a `room` in place of a change", unasked_room),
    Situation("other-replies", "`room` and `ok` as replies to a push", other_replies),
    Situation("cut-before-commit", "a connection cut before a push arrives", cut_before_commit),
    Situation("cut-after-commit", "a connection cut before a push's reply", cut_after_commit),
    Situation("unavailable", "`unavailable`, before and after a commit", unavailable),
    Situation("rate-limited", "`rate_limited`", rate_limited),
    Situation("restart", "a restart, with close code 1012", restart),
)
